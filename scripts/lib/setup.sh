# shellcheck shell=bash
# Sourced by every script: moves to the checkout's root, and finds or installs the tools that a job needs.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cd "$root"
PATH=$PATH:/usr/sbin:/sbin

# What each job needs: the job, a command or file that shows the tool is there, and its Debian package.
readonly TOOLS='
build    mvn                              maven
build    clang                            clang
build    /usr/include/bpf/bpf_helpers.h   libbpf-dev
build    /usr/include/linux/bpf.h         linux-libc-dev
build    /usr/include/stdio.h             libc6-dev
build    flock                            util-linux
traffic  ip                               iproute2
traffic  iperf3                           iperf3
traffic  ping                             iputils-ping
lint     shellcheck                       shellcheck
lint     clang-format                     clang-format
lab      ethtool                          ethtool
lab      nft                              nftables
lab      socat                            socat
lab      curl                             curl
lab      sysctl                           procps
lab      tcpdump                          tcpdump
lab      tmux                             tmux
lab      socat                            socat
lab      curl                             curl
lab      vde_switch                       vde-switch
lab      wirefilter                       vde-wirefilter
manual   asciidoctor                      asciidoctor
deb      dpkg-shlibdeps                   dpkg-dev
verify   lintian                          lintian
verify   systemd-analyze                  systemd
verify   groupadd                         passwd
verify   deb-systemd-helper               init-system-helpers
verify   zsh                              zsh
'
readonly JDK_VERSION=25

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 1
}

is_root() { ((EUID == 0)); }

require_root() { is_root || die "this makes network namespaces, which takes root; run it with sudo"; }

has() { if [[ $1 == /* ]]; then [[ -e $1 ]]; else command -v "$1" >/dev/null; fi; }

can_install() { is_root && has apt-get; }

# Runs apt-get with no questions, and keeps packages from starting or restarting services.
apt_get() {
  DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 NEEDRESTART_SUSPEND=1 \
    apt-get -qq -o DPkg::Lock::Timeout=300 "$@" </dev/null >&2
}

refresh_package_lists() {
  [[ -n ${lists_are_fresh:-} ]] || apt_get update || say "Going on with the package lists that are there."
  lists_are_fresh=yes
}

is_packaged() { can_install && refresh_package_lists && apt-cache show "$1" 2>/dev/null | grep '^Filename:' >/dev/null; }

install_packages() {
  can_install || die "missing tools; as root, run: apt-get install $* (or your distribution's equivalent)"
  say "Installing $*"
  refresh_package_lists
  apt_get install -y --no-install-recommends --no-upgrade --no-remove "$@"
}

# Points JAVA_HOME and PATH at a JDK of the right version, if there is one. The daemon's collector is in all but Oracle's.
find_jdk() {
  local home on_path
  on_path=$(readlink -f "$(command -v javac)" || true)
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /opt/* "${HOME:-}"/.sdkman/candidates/java/* \
    "$root/.tools/jdk/lib/jvm"; do
    if [[ -x $home/bin/javac ]] && grep -qs "^JAVA_VERSION=\"${JDK_VERSION}[.\"]" "$home/release" &&
      "$home/bin/java" -XX:+UseShenandoahGC -version 2>/dev/null; then
      JAVA_HOME=$(readlink -f "$home")
      export JAVA_HOME PATH=$JAVA_HOME/bin:$PATH
      return
    fi
  done
  return 1
}

install_jdk() {
  local conda
  if is_packaged "openjdk-$JDK_VERSION-jdk-headless"; then
    install_packages "openjdk-$JDK_VERSION-jdk-headless"
    return
  fi
  if ! has micromamba && is_packaged micromamba; then
    install_packages micromamba
  fi
  for conda in micromamba mamba conda; do
    if has "$conda"; then
      say "Installing JDK $JDK_VERSION from conda-forge in .tools/jdk"
      MAMBA_ROOT_PREFIX=$root/.tools/mamba "$conda" create -q -y -p "$root/.tools/jdk" \
        --override-channels -c conda-forge "openjdk=$JDK_VERSION" </dev/null >&2
      return
    fi
  done
}

# need JOB...: installs what those jobs need and the machine lacks.
need() {
  local job sign package missing=()
  if ! find_jdk; then
    install_jdk
    find_jdk || die "no JDK $JDK_VERSION was found or could be installed; install one, such as Eclipse Temurin, and set" \
      "JAVA_HOME (Oracle's builds lack the Shenandoah collector), or install micromamba and run this again"
  fi
  while read -r job sign package; do
    if [[ -n $job && " $* " == *" $job "* ]] && ! has "$sign"; then
      missing+=("$package")
    fi
  done <<<"$TOOLS"
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

maven() { MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@"; }

# build_module MODULE: builds it with no lint or tests, and leaves the jars that it needs in MODULE/target/lib.
build_module() {
  rm -rf "$1/target/lib"
  maven --quiet -Dquick -Dmaven.test.skip --projects "$1" --also-make package dependency:copy-dependencies >&2
}

# run_lab CLASS [ARGUMENT...]: builds shaper and the lab, and becomes one of the lab's programs.
run_lab() {
  scripts/build
  build_module shaper-lab
  exec java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp "$root/shaper-lab/target/classes:$root/shaper-lab/target/lib/*" "$@"
}

# Puts prometheus and promtool on PATH. Installing their package would start a server, so it is only unpacked.
need_prometheus() {
  local folder=$root/.tools/prometheus deb packages=(prometheus)
  export PATH=$PATH:$folder/usr/bin
  has prometheus && has promtool && return
  can_install || die "missing tools; install prometheus and promtool"
  # Newer releases of Debian ship promtool apart.
  if is_packaged promtool; then packages+=(promtool); fi
  mkdir -p "$folder"
  (cd "$folder" && apt_get -o APT::Sandbox::User=root download "${packages[@]}")
  for deb in "$folder"/*.deb; do dpkg-deb --extract "$deb" "$folder" && rm "$deb"; done
}
