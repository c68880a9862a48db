#!/bin/sh
# confine.sh FOLDER PROGRAM [ARG…]
#
# Runs an engine on Linux with no network and 2 GB of address space. It sees the system's programs
# and its own folder, both read-only, and a private /tmp of 100 MB. It needs bubblewrap.
set -eu
folder=$(realpath "$1")
shift
exec prlimit --as=2000000000 \
    bwrap --unshare-all --die-with-parent --cap-drop ALL --clearenv \
    --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 \
    --proc /proc --dev /dev --size 100000000 --tmpfs /tmp \
    --ro-bind "$folder" /engine --chdir /engine "$@"
