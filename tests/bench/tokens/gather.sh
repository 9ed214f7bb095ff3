#!/usr/bin/env bash
# Unpacks each package of packages.txt into CORPUS/SPLIT/NAME, skipping those
# already there. Nothing is installed, and no package's code is run.
set -euo pipefail
export LC_ALL=C

# Unpacks one package into a new directory.
fetch() {
    local client=$1 name=$2 version=$3 into=$4 download
    download=$(mktemp -d "$scratch/download.XXXXXX")
    mkdir "$into"
    case $client in
    apt)
        (cd "$download" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$name")
        dpkg-deb --extract "$download"/*.deb "$into"
        find "$into" -type l -delete
        find "$into" -name '*.gz' -exec gunzip --force {} +
        ;;
    npm)
        (cd "$download" && npm pack --silent --ignore-scripts "$name@$version" >/dev/null)
        tar -xzf "$download"/*.tgz -C "$into" --strip-components=1
        ;;
    pip)
        pip download --quiet --disable-pip-version-check --no-deps --only-binary=:all: \
            --python-version=3.11 --platform=manylinux2014_x86_64 \
            --dest "$download" "$name==$version"
        unzip -q "$download"/*.whl -d "$into"
        ;;
    esac
}

# Writes one diff for each file that differs between old/ and new/.
add_diffs() {
    mkdir diffs
    # git exits with 1 when there are differences.
    GIT_CONFIG_GLOBAL=/dev/null git diff --no-index --no-renames old new >all.diff || (($? == 1))
    csplit --quiet --elide-empty-files --prefix=diffs/ --suffix-format=%05d.diff \
        all.diff '/^diff --git /' '{*}'
    mv diffs new/diffs
}

# Turns compiled translations back into text.
add_catalogues() {
    find new -name '*.mo' -path '*/usr/share/locale/*' -exec msgunfmt --output-file={}.po {} \;
}

# Writes checksums, and the start of one image in base64 and in hexadecimal.
add_encoded_data() {
    local image
    find new -type f | sort | sed -n 1,100p | xargs -d '\n' sha256sum >files.sha256
    mv files.sha256 new/
    image=$(find new -name '*.png' -size +2k | sort | sed -n 1p)
    if [[ -n $image ]]; then
        head -c 12000 "$image" | base64 >new/image.base64
        head -c 4000 "$image" | od -A x -t x1 >new/image.hex
    fi
}

corpus=$(realpath -m "${1:?usage: gather.sh CORPUS}")
scratch=$corpus/scratch
packages=$(realpath "$(dirname "$0")/packages.txt")

while read -r -u 3 split client name version old_version; do
    [[ -z $split || $split == '#'* || -d $corpus/$split/$name ]] && continue
    echo "fetching $name" >&2
    rm -rf "$scratch"
    mkdir -p "$scratch" "$corpus/$split"
    cd "$scratch"
    fetch "$client" "$name" "$version" new
    if [[ -n $old_version ]]; then
        fetch "$client" "$name" "$old_version" old
        add_diffs
    fi
    add_catalogues
    add_encoded_data
    mv new "$corpus/$split/$name"
done 3<"$packages"
rm -rf "$scratch"
