#!/usr/bin/env bash
# Follows the README as a new user of a bare Debian, then installs the package that it made in a
# second such tree. It clones the last commit, and needs root for chroot.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
release=${2:-bookworm}
trees=$(readlink -m "${1:?usage: fresh_debian.sh FOLDER [RELEASE]}")/fresh-$release

if ((EUID != 0)); then
  exec sudo --preserve-env "$0" "$@"
fi

make_tree() {
  debootstrap --variant=minbase --include=ca-certificates,git,sudo "$release" "$1" >"$1.log"
  chroot "$1" useradd --create-home user
  echo 'user ALL=(ALL) NOPASSWD: ALL' >"$1/etc/sudoers.d/user"
  # The tree reaches its packages as this machine does.
  local file
  for file in /etc/hosts /etc/resolv.conf /etc/pip.conf "${PIP_CERT:-}"; do
    [[ ! -f $file ]] || install -D -m 644 "$file" "$1$file"
  done
  install "$here/new_user.sh" "$1/usr/local/bin/new-user"
}

# The mounts end with their namespace.
as_user() {
  # shellcheck disable=SC2016
  unshare --mount bash -ec '
    mount --bind "$0" "$0"
    for folder in dev proc sys; do mount --rbind "/$folder" "$0/$folder"; done
    exec chroot --userspec=user:user "$0" env -i -C /home/user HOME=/home/user \
      PATH=/usr/local/bin:/usr/bin ${PIP_CERT:+"PIP_CERT=$PIP_CERT"} new-user "$1"' "$1" "$2"
}

rm -rf --one-file-system "$trees"
mkdir -p "$trees"
make_tree "$trees/source"
cp -a "$trees/source" "$trees/package"

git -c safe.directory='*' clone --quiet --bare --no-local "$here/../.." "$trees/source/srv/quadrille.git"
chroot "$trees/source" chown -R user: /srv/quadrille.git
as_user "$trees/source" from_source
cp "$trees"/source/home/user/quadrille/build/quadrille_*.deb "$trees/package/srv"
as_user "$trees/package" from_package
as_user "$trees/source" run_the_tests
rm -rf --one-file-system "$trees"
echo "the README, the installation and the package work in a fresh tree of Debian $release"
