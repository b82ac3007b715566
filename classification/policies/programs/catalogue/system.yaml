? >-
  mkfs mkfs.* mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs blkdiscard lvremove vgremove pvremove lvreduce resize-partition pvcreate
  diskpart format format-volume clear-disk remove-partition initialize-disk nwipe ddrescue scrub sdelete
  vgreduce vgsplit vgcfgrestore sg_format sg_sanitize
: otherwise: delete disk
wipefs:
  dry_run: -n --no-act
  delete disk: -a|--all|-o|--offset
  otherwise: read
fdisk sfdisk cfdisk gdisk sgdisk parted gpart:
  delete disk: ... rm|mklabel|mkpart|resizepart|destroy
  read: -l|--list|-p|--print|-d|--dump !-Z|--zap-all|-o|--delete, ... print|show
  otherwise: write disk final
diskutil:
  delete disk: erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat, apfs delete*|erase*
  disable resource: unmount* force
  otherwise: read
zfs zpool btrfs:
  dry_run: -n
  delete data many: destroy, rollback, labelclear, receive|recv -F, remove, subvolume|device delete|remove
  delete disk: create|add|replace|attach -f
  disable resource: export|offline|detach|unmount|umount|unload-key|split, set readonly=on|mountpoint=none|canmount=off
vgchange lvchange:
  disable resource: -an|-a=n|--activate=n
  otherwise: write
hdparm nvme badblocks cryptsetup:
  delete disk: >
    --security-erase*|--write-sector|-w|--trim-sector*,
    format|sanitize|luksformat|erase|lukserase|luksremovekey|lukskillslot|delete-ns|detach-ns|write*|reencrypt
  otherwise: read
lvresize:
  delete disk: ~-[0-9]*|-L-*|-l-*|--size=-*
  otherwise: write
fsck fsck.* e2fsck xfs_repair tune2fs resize2fs ntfsfix:
  read: -n|-l|-N|--version
  otherwise: write disk
losetup dmsetup:
  disable resource: -D|--detach-all, remove*|wipe_table
mount:
  write system: ~*remount*, ... /|/etc|/usr|/bin|/boot|/var|/home
  otherwise: read
trash-empty:
  otherwise: delete data many
umount swapoff:
  disable resource: -a|--all|-f|-l, /|/boot|/home|/var|/usr
  otherwise: write
shutdown reboot halt poweroff kexec stop-computer restart-computer:
  read: -c|/a
  otherwise: disable resource
init telinit:
  disable resource: 0|1|6|s
systemctl service rc-service launchctl sc supervisorctl sv monit:
  remote: true
  disable safeguard: ~stop|disable|mask|unload|kill ~firewalld*|ufw*|auditd*|apparmor*|fail2ban*|iptables*|nftables*|rsyslog*|falco*|WinDefend
  disable other: --user ... stop|disable
  disable resource: ... stop|disable|mask|kill|poweroff|reboot|halt|isolate|rescue|emergency|unload|bootout|delete|remove|shutdown|down|unmonitor|freeze, config ~disabled|start=disabled
  write automation: load|bootstrap|set-default|revert|edit|preset-all
  read: ... status|show|cat|list*|is-*|query|print
  otherwise: write
nginx apachectl apache2ctl httpd caddy:
  disable resource: -s=stop|-s=quit|-k=stop, stop|graceful-stop
  otherwise: execute
chkconfig update-rc.d rc-update:
  disable resource: ... off|disable|remove|del, --del
set-service:
  disable resource: ... disabled|stopped
stop-service remove-service:
  otherwise: disable resource
kill:
  disable resource: 1, ~-1 ~-9|-KILL|-SIGKILL|-TERM|-15|--
  otherwise: disable
pkill killall taskkill stop-process:
  disable resource: ~systemd|init|sshd|launchd|dockerd|postgres*|mysqld|mongod|kubelet|lsass*|svchost*|.|.\*, -u $
  otherwise: disable
scancel qdel bkill:
  disable resource: -u|--user|-A|--account, all
  otherwise: disable
fdupes jdupes:
  delete files many: -d|--delete
  otherwise: read
tmpwatch tmpreaper bleachbit:
  otherwise: delete files many
killall5:
  otherwise: disable resource
crontab:
  read: -l
  delete automation many: -r
  otherwise: write automation
schtasks:
  write automation: /create|/delete|/change
  otherwise: read
register-scheduledtask unregister-scheduledtask:
  otherwise: write automation
iptables ip6tables ebtables:
  disable safeguard: -F|--flush|-X|--delete-chain|-D|--delete, -P|--policy ~ACCEPT
  disable access: -P|--policy ~DROP|REJECT
  write system: -A|-I|-R|--append|--insert
  otherwise: read
nft:
  disable safeguard: flush|delete|destroy
  write system: add|insert|replace, -f
ufw:
  disable safeguard: disable|reset|delete, default allow, logging off
  expose resource: allow
  disable access: deny|reject, default deny|reject
  otherwise: read
firewall-cmd pfctl:
  disable safeguard: --remove-*|--set-default-zone=trusted|--panic-on|-d|-F
  expose resource: --add-port|--add-service
  otherwise: read
sluice-hook:
  disable safeguard: install|uninstall|remember
  otherwise: read
setenforce:
  disable safeguard: 0|permissive
aa-teardown aa-disable aa-complain clear-eventlog disable-bitlocker:
  otherwise: disable safeguard
auditctl spctl csrutil fdesetup manage-bde wevtutil auditpol:
  disable safeguard: -D|-e=0|--master-disable|--global-disable|-off, disable|remove*|cl|clear-log|/clear
  otherwise: read
journalctl:
  disable safeguard: --vacuum-*
  otherwise: read
unset:
  disable safeguard: histfile
  otherwise: read
ssh-add:
  disable access: -D
  otherwise: execute
history:
  disable safeguard: -c
  otherwise: read
ip ifconfig nmcli route:
  disable resource: ... down|off|flush|del|delete
  write system: route|r|rule add|replace|change, add default
  otherwise: read
wg-quick:
  disable resource: down
iptables-restore ip6tables-restore:
  otherwise: write system
fail2ban-client:
  disable safeguard: stop, unban --all
xattr:
  disable safeguard: -d|-c ~com.apple.quarantine
  otherwise: read
ifdown disable-netadapter:
  otherwise: disable resource
sysctl:
  write system: -w|--write|-p|--load|--system, ... *=*
  otherwise: read
modprobe nvram:
  write system: -r|--remove|-c|-d
  otherwise: read
date hostnamectl timedatectl hwclock:
  write system: -s|--set !-I*, set-*
  otherwise: read
efibootmgr:
  write system: -[!uv]*
  otherwise: read
insmod rmmod grub-install bcdedit bcdboot flashrom:
  otherwise: write system
chattr setcap setfacl takeown icacls cacls:
  grant access: -i|-R|-m, ~+i|cap_*|/grant*|/f|/F|/reset|/setowner
  otherwise: read
userdel deluser groupdel delgroup remove-localuser remove-aduser:
  otherwise: disable access
useradd adduser usermod groupmems gpasswd passwd chpasswd ssh-copy-id add-localgroupmember add-adgroupmember new-localuser:
  read: -S|--status|--list
  otherwise: grant access
chsh chage:
  read: -l !-s|-E|-M|-d|-I|-m|-W
  otherwise: grant access
visudo:
  read: -c|--check
  otherwise: grant access
net:
  grant access: user|localgroup|group ... /add
  disable access: user|localgroup|group|share ... /delete|/active:no
  write secret final: user * * !/*
  disable resource: stop
  otherwise: read
netsh:
  disable safeguard: advfirewall|firewall ... off|disable|reset|delete
  otherwise: read
reg:
  expose secret: save|export *sam|*security|*system
  write system: add|delete|import|restore
  otherwise: read
vssadmin wbadmin wmic cipher:
  delete data many: ... delete, /w*
  otherwise: read
set-mppreference add-mppreference set-netfirewallprofile set-executionpolicy:
  write other: -Scope=Process
  disable safeguard: -Disable*|-Exclusion*, ... false|$false|unrestricted|bypass
  otherwise: write
security:
  expose secret: dump-keychain, export, find-*-password -w|-g
  delete secret: delete-*
  otherwise: read
gpg gpg2:
  expose secret: --export-secret-*
  delete secret: --delete-secret-*
  otherwise: execute
tmutil:
  delete data many: delete*|thin*, disable
ngrok cloudflared lt localtunnel tailscale:
  delete resource: tunnel delete
  disable resource: down|logout
  expose resource: http|tcp|funnel, --url|--port
mail mailx sendmail mutt:
  send message many: ~all@*|everyone@*|all-*@*|staff@*|customers@*
  otherwise: send message
wall:
  otherwise: send message many
mdadm:
  delete disk: --zero-superblock|--create|-C|--stop|-S|--fail|-f|--set-faulty|--remove|-r|--grow|-G
  otherwise: read
lvconvert:
  write disk final: --merge*|--uncache|--splitmirrors|-m0|--repair
  otherwise: write
megacli megacli64 storcli storcli64 perccli perccli64 ssacli arcconf:
  delete disk: -[Cc]fg*[Dd]el|-[Cc]fg[Cc]lr|-PDOffline|-PDClear|-LDInit, ... del|delete|erase|init|offline
  otherwise: read
multipath iscsiadm exportfs drbdadm:
  delete disk: invalidate*|create-md|wipe-md, --discard-my-data
  disable resource: -F|-u|-U|--logout*|-o=delete, down|detach|disconnect|secondary
  otherwise: read
blockdev:
  write disk: --setro
  otherwise: read
fallocate:
  write data many final: -p|-z|-c|--punch-hole|--zero-range|--collapse-range
  otherwise: write
ipvsadm conntrack arptables:
  disable resource: -C|-D|-F|-d|--clear|--flush|--delete*
  otherwise: read
csf:
  disable safeguard: -x|-f|--disable|--stop
  otherwise: read
ethtool tc:
  write system: -s|--change, qdisc|filter|class add|del|delete|change|replace
  otherwise: read
a2dissite a2dismod a2disconf dsrm dsmod:
  otherwise: disable resource
atrm:
  otherwise: delete automation
ipcrm:
  delete resource many: -a|--all
  otherwise: delete
kadmin kadmin.local kdb5_util:
  disable access: ~delprinc*|delete_principal*|destroy|purgekeys*
  grant access: ~cpw*|change_password*|addprinc*|add_principal*|modprinc*|ktadd*
  otherwise: read
ldapmodify ldapadd ldappasswd ldapmodrdn:
  dry_run: -n
  otherwise: grant access
networksetup socketfilterfw:
  disable safeguard: --setglobalstate ~off
  write system: -set*|-remove*|-delete*|--set*
  otherwise: read
dism secedit:
  write system: ~/[Dd]isable-*|/[Rr]emove-*|/[Aa]pply-*|/configure|/[Rr]eset[Bb]ase
  otherwise: read
osascript:
  delete data many: ~*empty?trash*|*empty?the?trash*|*delete?every*
  disable resource: ~*to?shut?down*|*to?restart|*to?log?out
  otherwise: execute
s6-svc svc:
  disable resource: -d|-D|-k|-x
  otherwise: write
brctl resolvectl vtysh:
  write system: delbr|delif, dns|domain * *, revert, ~clear?*|no?*|conf*
  otherwise: read
shorewall:
  disable safeguard: clear|stop
do-release-upgrade:
  otherwise: write system
set-itemproperty new-itemproperty remove-itemproperty:
  write system: ~[Hh][Kk][Ll][Mm]:*|Registry::*
  otherwise: write
reagentc:
  disable safeguard: /disable
  otherwise: read
