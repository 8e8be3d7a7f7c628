#!/usr/bin/env bash
# bochs.sh BINARY [ARGUMENT...]: runs a Linux program on an emulated CPU with AVX-512.
# It sees the PAIRSIEVE_ variables and none of the host's files.
set -euo pipefail
source "$(dirname "$0")/lib.sh"
apt_install bochs bochs-term bochsbios vgabios isolinux syslinux-common xorriso cpio

# A kernel and a shell, unpacked and not installed.
guest=$TOOLS/bochs-guest
if [[ ! -d $guest ]]; then
  unpacked=$(mktemp -d "$guest.XXXX")
  kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends:/ && !found++ { print $2 }')
  (cd "$unpacked" && apt-get -qq download busybox-static "$kernel" &&
    for package in *.deb; do dpkg-deb --extract "$package" .; done)
  mv "$unpacked" "$guest"
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/root/{dev,proc} "$work/disc"
cp "$(find "$guest" -type f -path '*bin/busybox')" "$work/root/busybox"
strip -o "$work/root/program" "$1"
ldd "$1" | grep -o '/[^ ]*' | xargs cp --dereference --parents -t "$work/root"
shift
cd "$work"

{
  echo '#!/busybox sh'
  echo '/busybox mount -t proc proc /proc; /busybox mount -t devtmpfs dev /dev'
  for name in "${!PAIRSIEVE_@}"; do echo "export $name=${!name@Q}"; done
  echo "/program ${*@Q}"
  # The pause lets the serial port drain.
  echo 'echo -e "\nstatus $?"; /busybox sleep 1; /busybox poweroff -f'
} >root/init
chmod +x root/init
(cd root && find . | cpio --create --format newc --quiet) >disc/initrd

cp "$guest"/boot/vmlinuz-* disc/vmlinuz
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc
# Without clearcpuid, Linux turns all of AVX off under Bochs.
echo 'default vmlinuz initrd=initrd console=ttyS0,115200 quiet mitigations=off cryptomgr.notests' \
  'clearcpuid=xsaves,xsavec' >disc/isolinux.cfg
xorriso -as mkisofs -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc 2>/dev/null

cat >bochsrc <<END
megs: 512
cpu: model=corei7_skylake_x, ips=100000000
display_library: term
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console
speaker: enabled=0
sound: driver=dummy
log: log
panic: action=fatal
END
echo continue >commands

# Bochs draws its screen on a terminal that it opens and names, and stops if nobody reads it.
drain_screen() {
  grep --line-buffered -o '/dev/pts/[0-9]*' | while read -r terminal; do cat "$terminal" &>/dev/null; done
}

# Bochs reports even a clean power-off as a failure, so the guest's last line decides.
TERM=xterm timeout --signal KILL "${BOCHS_TIMEOUT:-3600}" stdbuf -oL bochs -q -f bochsrc -rc commands \
  </dev/null 2>&1 | drain_screen || true
cat console
grep -q '^status 0' console
