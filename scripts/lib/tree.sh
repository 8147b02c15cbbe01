# shellcheck shell=bash
# Lays out all that gets installed, relative to a prefix such as /usr. Shared by the packages and scripts/install.

source scripts/lib/image.sh

project_version() { sed -n '0,/<version>/s|.*<version>\(.*\)</version>.*|\1|p' pom.xml; }

# What the daemon and the commands use. The libraries name more, in code that shaper never reaches.
readonly RUNTIME_MODULES=java.base,java.logging,jdk.httpserver,jdk.unsupported

make_runtime() {
  local runtime=$1
  if [[ -d $JAVA_HOME/jmods || $(jlink --help) == *'run-time image enabled'* ]]; then
    jlink --add-modules "$RUNTIME_MODULES" --no-header-files --no-man-pages --output "$runtime"
    rm -f "$runtime"/{bin/{jwebserver,keytool},lib/jexec}
  else
    say "This JDK has nothing for jlink to cut from, so the runtime keeps all its classes and is larger."
    mkdir "$runtime"
    (cd "$JAVA_HOME" && cp -RL --parents -t "$runtime" release conf legal bin/java \
      lib/{modules,jvm.cfg,jspawnhelper,tzdb.dat,server/libjvm.so} \
      lib/lib{extnet,java,jimage,jli,net,nio,syslookup,verify,zip}.so)
  fi
}

make_manuals() {
  local share=$1 made=packaging/target/manuals
  rm -rf "$made"
  java -cp 'packaging/target/classes:packaging/target/lib/*' shaper.packaging.Manuals "$made"
  asciidoctor --failure-level WARN --backend manpage --destination-dir "$share/man/man1" "$made"/*.adoc
  gzip -9n "$share"/man/man1/*.1
  install -D "$made/shaper.bash" "$share/bash-completion/completions/shaper"
  install -D "$made/shaper.zsh" "$share/zsh/site-functions/_shaper"
}

# make_tree DIR: builds, and fills the new directory DIR.
make_tree() {
  local tree=$1
  say "Building"
  build_module packaging
  mkdir -p "$tree/bin" "$tree/lib/shaper"
  make_runtime "$tree/lib/shaper/runtime"
  make_image "$tree/lib/shaper"
  ln -s ../lib/shaper/bin/shaper "$tree/bin/shaper"
  make_manuals "$tree/share"
  install -D packaging/systemd/shaper.service "$tree/lib/systemd/system/shaper.service"
  install -D packaging/systemd/sysusers.conf "$tree/lib/sysusers.d/shaper.conf"
  install -D -t "$tree/share/doc/shaper" packaging/copyright LICENSE
  find . -maxdepth 1 \( -name '*.md' -o -name docs \) -exec cp -R -t "$tree/share/doc/shaper" {} +

  find "$tree" -type d -exec chmod 755 {} + -o -type f -exec chmod 644 {} +
  chmod 755 "$tree"/lib/shaper/{bin/shaper,runtime/bin/java,runtime/lib/jspawnhelper}
}
