# For the project's scripts: installs what is missing with the system's package manager.

cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)}

have() { command -v "$1" >/dev/null 2>&1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need_debian PACKAGE...
need_debian() {
    missing=
    for package; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing with apt-get:$missing"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends $missing >/dev/null
}

# install_package WHAT DEBIAN FEDORA ALPINE ARCH HOMEBREW
install_package() {
    echo "$1 is missing, so it will be installed with the system's package manager."
    if have apt-get; then need_debian $2
    elif have dnf; then as_root dnf install -y $3
    elif have zypper; then as_root zypper --non-interactive install $3
    elif have apk; then as_root apk add $4
    elif have pacman; then as_root pacman -S --needed --noconfirm $5
    elif have brew; then brew install $6
    else
        echo "No known package manager was found. Install $1 and run this again." >&2
        exit 1
    fi
}

need_build_tools() {
    have "${CC:-cc}" || install_package "A C compiler" "gcc libc6-dev" gcc build-base gcc gcc
    have make || install_package make make make make make make
    have cmake || install_package CMake cmake cmake cmake cmake cmake
}
