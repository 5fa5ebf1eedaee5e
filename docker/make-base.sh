#!/bin/sh
# Make a Debian base image without an image registry, unless one of this name exists.
# It gets this machine's certificate authorities, so it reaches what this machine reaches, and the
# Python of .venv, which must be a self-contained build such as pyenv's, uv's or conda's.
set -eu
name=$1
buildah inspect --type image "$name" >/dev/null 2>&1 && exit 0

container=$(buildah from scratch)
trap 'buildah rm "$container" >/dev/null' EXIT
root=$(buildah mount "$container")
debootstrap --variant=minbase --include=ca-certificates bookworm "$root" ${DEBIAN_MIRROR:-}
cp -rL /usr/local/share/ca-certificates "$root/usr/local/share/"
chroot "$root" update-ca-certificates
python=$(.venv/bin/python -c 'import os, sys; print(os.path.realpath(sys.base_prefix))')
mkdir -p "$root$python"
cp -aT "$python" "$root$python"
buildah config --env PATH="$python/bin":/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    --env PIP_CERT=/etc/ssl/certs/ca-certificates.crt \
    --env SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt "$container"
buildah commit "$container" "$name"
