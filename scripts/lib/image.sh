# shellcheck shell=bash
# Lays out a runnable shaper: bin/shaper, lib/ and runtime/. Shared by the build and the packages.

# make_image DIR: fills DIR/bin and DIR/lib from the built jars. DIR/runtime must already be a Java runtime.
make_image() {
  local image=$1 jar
  # Removed, not overwritten: a running daemon keeps the files that it has open.
  rm -rf "${image:?}/bin" "${image:?}/lib"
  install -D -m 755 packaging/launcher/shaper "$image/bin/shaper"
  install -D -m 644 -t "$image/lib" packaging/launcher/*.options shaper-cli/target/shaper-cli-*.jar \
    shaper-cli/target/lib/*.jar

  # Unpacked here, the stub of jnr loads even where the temporary folder is mounted noexec.
  (cd "$image/lib" && jar --extract --file jffi-*-native.jar "jni/$(uname -m)-Linux" && rm jffi-*-native.jar)

  java -XX:TieredStopAtLevel=1 scripts/lib/UpgradeJar.java "$image"/lib/picocli-*.jar

  # The manifest fixes the order of the class path, which the start-up cache depends on.
  {
    printf 'Main-Class: shaper.cli.command.Main\nEnable-Native-Access: ALL-UNNAMED\nClass-Path: \n'
    for jar in "$image"/lib/*.jar; do printf '  %s\n' "${jar##*/}"; done
  } >shaper-cli/target/launcher.mf
  jar --create --file "$image/lib/shaper.jar" --manifest shaper-cli/target/launcher.mf

  make_start_cache "$image" small client
  make_start_cache "$image" full daemon
}

# make_start_cache DIR small|full client|daemon: makes that cache under those JVM options.
make_start_cache() {
  local image=$1 cache=$2 role=$3 log=shaper-cli/target/$2-cache.log folder
  folder=$(mktemp -d)
  # Cached adapters are machine code for the build machine's processor, so they are left out.
  "$image/runtime/bin/java" "@$image/lib/$role.options" -XX:AOTCacheOutput="$image/lib/$cache.aot" \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -cp "$image/lib/shaper.jar" \
    shaper.cli.command.Rehearsal "$cache" "$folder" >"$log" 2>&1 || say "The $cache start-up cache was not made: see $log"
  rm -rf "$folder"
}
