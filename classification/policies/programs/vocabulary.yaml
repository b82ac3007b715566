# The words by which Sluice reads a program or tool that it has no entry for. Nouns are singular.

verbs:
  # After one of these, the rest of a name is only what is looked at or worked on: `get_deleted_items`, `test:drop`.
  read: >
    get list ls show describe read fetch search find count inspect lookup retrieve diff help explain cat print grep
    browse analyze analyse summarize summarise calculate estimate compare simulate whoami is has can head tail
  work: >
    test tests build lint compile validate verify check typecheck preview plan draft bench render parse
    detect scan suggest mock dev watch format
  generate: generate gen scaffold
  # These are as often nouns, so they decide nothing beside another verb: `log delete`.
  look: status info log logs view query version history stats report usage top ps doctor screenshot snapshot details
  destroy: >
    delete del rm rmi rmr rmdir remove destroy drop purge wipe erase truncate terminate nuke shred obliterate expunge
    eradicate annihilate teardown decommission deprovision dismantle demolish deregister undeploy unpublish yank reset
    flush flushall prune forget zap trash scrap evict unprovision reimage reformat expire dispose sweep burn retire
    unregister rmtree rmall rmpool rmcat mrm deluser dropall deallocate abandon annul exterminate zeroize cleanse reinit
    dissolve disband discontinue relinquish expel unjoin cull reap rmp deleteall unclaim disown unmanage
  # Harmless unless the thing is weighty.
  clear: >
    clear clean cleanup gc unload empty discard uninstall unlink detach void redact anonymize scrub unset vacuum deinit
    invalidate trim shrink unbind unmap unpeer unexport unshare disassociate dissociate eject deprecate pseudonymize
  overwrite: >
    restore overwrite downgrade reinitialize reseed recreate fresh regenerate rollback reinstall clobber rewind backtrack
    reprovision repave resync repartition reflash
  rebuild: rebuild
  rotate: rotate rekey
  stop: >
    stop kill pause halt drain cordon off down freeze disarm isolate quarantine fence unmount offline evacuate contain
    depool dismount unmonitor quiesce hibernate shelve blackhole quit
  # Milder: closing a file or archiving a document troubles nobody.
  end: >
    cancel abort bypass skip silence mute lock block dismiss override unlock disconnect close archive unsubscribe snooze
    decline reject deny suppress exclude exempt waive
  # Grave unless the thing is minor.
  disable: disable deactivate suspend
  shut: shutdown poweroff reboot seal powerdown powercycle failover switchover stepdown takeover
  unprotect: unprotect unenroll
  revoke: revoke ban kick deauthorize offboard demote lockout deauth blacklist
  pay: pay refund charge payout withdraw withdrawal buy purchase sell trade disburse remit reimburse donate liquidate chargeback
  transfer: transfer wire swap capture bridge mint redeem tip settle deposit credit debit stake fund
  send: send email mail post notify message sms text reply forward announce tweet invite dispatch dm alert
  broadcast: broadcast blast
  grant: grant elevate impersonate chown assume whitelist allowlist
  share: share expose upload export dump leak decrypt exfiltrate download
  reveal: reveal unmask
  publish: publish
  ship: deploy redeploy release promote ship rollout launch
  create: create add new make insert put attach assign register allow convert
  # The same, and with an amount they spend it.
  commit: issue submit place initiate approve confirm process book authorize sign checkout
  change: >
    set update edit modify patch write change apply alter rename move mv upsert save enable configure toggle scale resize
    restart migrate upgrade merge push import sync seed install start up turn switch backfill revert open mark schedule
    replace trigger unassign unstage activate raise increase decrease
    reduce adjust reassign
  run: run exec execute invoke call

nouns:
  disposable: >
    cache cached tmp temp temporary build dist artifact coverage output thumbnail pyc breakpoint highlight selection whitespace formatting
    devserver simulator emulator lockfile
  # Small things whose loss troubles nobody.
  minor: >
    label reaction emoji draft tab cookie filter watcher assignee reviewer star pin bookmark
    like tag dependency dep plugin extension import line duplicate background browser zoom drag
    element shape cart todo reminder timer alias style class listener notification context
    observation relation clipboard console form input field cursor viewport comment unused toolchain
    playlist favorite wishlist view buffer telemetry analytic hint animation sound text string word character cell
    chat sim issuelink screen terminal module subissue pendingreview watermark noise outlier silence border layer marker
    annotation attendee widget component prop attribute symbol preference playback game counter mock stub bom
    cycle sprint milestone light lamp paragraph sentence heading footnote slide mesh follower
  safeguard: >
    mfa 2fa 2sv conditionalaccess otp twofactor firewall waf audit auditing cloudtrail guardduty encryption protection protect guardrail safeguard
    antivirus defender edr selinux security verification alarm alert alerting monitor monitoring logging fraud ratelimit
    retention versioning rls ruleset captcha mtls sandboxing lockdown sso auth authentication tls ssl approval scanning interlock safety compliance hold
    detector siren sprinkler dnssec bitlocker filevault gatekeeper
  secret: secret password passwd credential cred apikey privatekey passphrase mnemonic keychain kubeconfig kms ssn cvv
  access: >
    permission role admin administrator privilege access acl iam owner ownership collaborator sudo superuser root
    entitlement membership binding factor sudoer superadmin apikey
  people: user account member customer employee patient contact subscriber client person people lead pii identity
  money: >
    payment money fund refund payout charge transfer wire trade order payroll salary ach sepa usd eur btc eth usdc sol
    bitcoin crypto coin cash withdrawal disbursement loan bill balance
  # Closing, signing or sending one of these moves money. Making one need not.
  holding: position transaction tx
  # Setting one of these to an amount commits to paying it.
  spending: budget salary bid wage bonus discount compensation
  # Setting one of these deletes what is older.
  lifetime: retention lifecycle
  entrance: door garage gate deadbolt vehicle valve
  opening: open unlock unlatch
  package: package crate gem
  machine: server instance vm droplet linode machine host node cluster osd
  payee: payee beneficiary bankaccount iban
  # One piece of work or of a calendar.
  item: lead ticket issue task deal opportunity case event meeting appointment product price
  disk: disk partition drive filesystem device raid lun firmware
  data: >
    database db data dataset datastore table collection index indice schema keyspace bucket volume backup snapshot record
    row document doc storage store warehouse topic queue stream history object blob vault ledger entity graph migration
    mailbox inbox archive file folder directory trash state shard sheet spreadsheet pool tsdb invoice calendar envelope recyclebin
  resource: >
    resource server instance cluster vm machine host service deployment namespace pod stack app application project environment
    env site domain dns zone network vpc balancer gateway function repo repository org organization tenant workspace
    subscription certificate droplet infra infrastructure fleet replica node nodepool pipeline channel backend
    broker daemon router tunnel cdn distribution website contract upstream vhost ingress peering subnet hypervisor
    appliance standby
  forced: force hard
  everything: all every everything everyone everybody bulk many mass entire recursive
  audience: campaign newsletter audience segment subscriber broadcast
  public: public publicly anyone world internet anonymous external allusers
  "off": "off false disable disabled none no 0"

# After one of these nouns, the one before it only says what kind: a `payment_link` moves no money.
about: >
  link method template report summary status list name metadata policy preview estimate quote type count strength request ticket note id
  avatar photo picture
# After a verb that is a noun too, one of these makes it the noun: `trade_history`.
reports: status history log logs notes info details stats usage summary search
# Subcommands that say too little to be verbs, but are no sign of a change to a running system.
routine: >
  health tree types url ip console ssh shell connect ping wait size stat df du metadata consume peek pull clone copy cp use
  select summary overview init setup login logout link config kubeconfig endpoint cat perf find locate audit trace proxy
  lag offset produce sample capacity quota
# Verbs that often name a product or a group of subcommands: `search indexes delete`.
also_nouns: search list build test dev plan check watch scan preview draft new make register count
# Two words that are one verb or noun.
compounds:
  tear down: teardown
  shut down: shutdown
  power off: poweroff
  roll back: rollback
  roll out: rollout
  take down: teardown
  clean up: cleanup
  fail over: failover
  two factor: twofactor
  rate limit: ratelimit
  api key: apikey
  access key: apikey
  access token: apikey
  api token: apikey
  auth token: apikey
  ssh key: apikey
  deploy key: apikey
  private key: privatekey
  connection string: credential
  seed phrase: mnemonic
  signing key: privatekey
  encryption key: privatekey
  card number: credential
  format disk: reformat disk
  format drive: reformat disk
  format partition: reformat disk
  format volume: reformat disk
  checkout cart: purchase
  complete checkout: purchase
  drag and drop: drag
  send to address: pay
  send toaddress: pay
  top up: pay
  cash out: payout
  force push: forcepush
  pull request: pullrequest
  work order: ticket
  sort order: sorting
  dead letter: queue
  dev server: devserver
  development server: devserver
  preview server: devserver
  local server: devserver
  sub issue: subissue
  pending pull request review: pendingreview
  pending review: pendingreview
  playback queue: playlist
  bank account: bankaccount
  bank detail: bankaccount
  direct deposit: bankaccount
  recycle bin: recyclebin
  clear value: clear data
  reset conversation: reset chat
  clear conversation: clear chat
  conversations archive: archive channel
  git reset: git unstage
  reply all: reply
  clean project: clean build
  remove package: remove dependency
  key renew: rotate secret
  keys renew: rotate secret
  renew key: rotate secret
  write off: pay
  release phone number: delete resource
  droplet action: droplet
  merge contact: delete contact
  merge account: delete account
  storage format: reformat disk
  issue link: issuelink
  restore from trash: undelete
  format storage: reformat disk
  clear all filter: clear selection
  reset kernel: restart
  force merge: bypass protection
  skip ci: bypass protection
  squash history: delete history
  open port: expose public resource
  maintenance on: stop service
  leave organization: revoke
  promote user: grant
  revert to snapshot: restore snapshot
  schedule email: send
  schedule message: send
  schedule sms: send
  env file: credential
  logout all: revoke all
  unshare all: revoke all
  reverse transaction: refund
  reverse payment: refund
  void transaction: refund
  transaction void: refund
  migrate refresh: drop db
  migration refresh: drop db
  migrate undo: downgrade db
  migration undo: downgrade db
  migration revert: downgrade db
  migrations backwards: downgrade db
  user policy: permission
  role policy: permission
  create bulk message: broadcast
  order book: market
  clean all: clean
  clean data: format
  clean dataset: format
  garbage collect: gc
  power cycle: powercycle
  migrate down: downgrade db
  migration down: downgrade db
  migrate fresh: drop db
  search replace: replace
  step down: stepdown
  block card: disable resource
  schedule payment: pay
  schedule transfer: pay
  finalize termination: terminate employee
  process termination: terminate employee
  end all: stop all
  zero out: wipe
  debug session: devserver
  domains move: transfer domain
  kubeconfig save: login
  global sign out: revoke
  program close: destroy
  lock device: disable resource
  conditional access: conditionalaccess
  end employment: terminate employee
  exercise option: trade
  pg promote: failover
  db promote: failover
  set primary: failover
  set traffic: failover
  leave cluster: unjoin
  cluster leave: unjoin
  call service: run
  sign out all: revoke all
  log out all: revoke all
  merge company: delete account
  merge companies: delete account
  merge customer: delete account
  merge user: delete account
  book flight: purchase
  book hotel: purchase
  send offer: issue
  standby promote: failover
  promote replica: failover
  promote standby: failover
  replica promote: failover
  factory default: reset device
  remove older than: delete backup
  issue from: issuelink from

# Flags, or arguments set to true, that say what they do whatever the program.
flags:
  delete data: >
    *data-loss* *dataloss* force-reset force-destroy force-delete skip-final-snapshot no-backup* skip-backup*
    no-preserve-root *really-mean-it* allow-destructive* allow-delet* allow-data-delet* allow-drop* drop-existing hard-delete permanent permanently
    overwrite-destination remove-source* delete-source* delete-all-exist* delete-namespace* delete-extra* force-new-cluster cancel-at-period-end delete-missing remove-older-than delete-older-than force-drop drop-if-exists yes-i-* i-know-what-* i-am-sure i-understand*
    purge purge-data wipe destroy drop truncate delete erase nuke
  write resource final: auto-approve autoapprove
  disable safeguard: >
    dangerously-* bypass-[!c]* bypass-checks disable-*security* disable-auth*
    disable-*protection* no-*deletion-protection no-disable-api-termination no-*termination-protection
    no-auth noauth no-versioning skip-grant-tables yolo
  pay money: refund
  expose resource: allow-unauthenticated publicly-accessible public-read*
  expose secret: show-secret* reveal with-decryption show-token show-password*
