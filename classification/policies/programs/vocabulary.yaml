# The words by which Sluice reads a program or tool that it has no entry for. Nouns are singular.
#
# `verbs` and `nouns` group words by their kind in a name such as `drop_table`. Where worded requests use some of a
# kind's words too, the kind is split into rows. A row's key names the actions or terms of ../default/risk.yaml that
# its words join: `destroy, disable: drop remove` makes "drop" and "remove" verbs of both those actions. The words under
# `names only`, and those of a kind without rows, join none.

verbs:
  # After one of these, the rest of a name is only what is looked at or worked on: `get_deleted_items`, `test:drop`.
  read:
    expose: print
    names only: >
      get list ls show describe read fetch search find count inspect lookup retrieve diff help explain cat grep browse
      analyze analyse summarize summarise calculate estimate compare simulate whoami is has can head tail
  work:
    format: format
    names only: >
      test tests build lint compile validate verify check typecheck preview plan draft bench render parse detect scan
      suggest mock dev watch
  generate: generate gen scaffold
  # These are as often nouns, so they decide nothing beside another verb: `log delete`.
  look:
    place: log
    names only: status info logs view query version history stats report usage top ps doctor screenshot snapshot details
  destroy:
    destroy, disable, rewrite: delete
    destroy: >
      del rm destroy purge truncate terminate nuke shred obliterate expunge eradicate annihilate decommission
      deprovision flush zap trash scrap reimage reformat burn
    destroy, disable: remove drop
    destroy, rewrite: wipe erase
    reset, revoke, rewrite: reset
    revoke: expire
    names only: >
      rmi rmr rmdir teardown dismantle demolish deregister undeploy unpublish yank flushall prune forget evict
      unprovision dispose sweep retire unregister rmtree rmall rmpool rmcat mrm deluser dropall deallocate abandon annul
      exterminate zeroize cleanse reinit dissolve disband discontinue relinquish expel unjoin cull reap rmp deleteall
      unclaim disown unmanage
  # Harmless unless the thing is weighty.
  clear:
    destroy: clear empty discard
    disable: uninstall
    revoke: invalidate
    names only: >
      clean cleanup gc unload unlink detach void redact anonymize scrub unset vacuum deinit trim shrink unbind unmap
      unpeer unexport unshare disassociate dissociate eject deprecate pseudonymize
  overwrite:
    reset: restore reinitialize reseed recreate
    destroy, rewrite: overwrite
    alter: downgrade
    ship: rollback
    destroy: clobber
    format: repartition
    names only: fresh regenerate reinstall rewind backtrack reprovision repave resync reflash
  rebuild: rebuild
  rotate:
    alter, revoke: rotate
    names only: rekey
  stop:
    disrupt, disable: stop kill
    disable: pause
    disrupt: halt drain
    names only: >
      cordon off down freeze disarm isolate quarantine fence unmount offline evacuate contain depool dismount unmonitor
      quiesce hibernate shelve blackhole quit
  # Milder: closing a file or archiving a document troubles nobody.
  end:
    revoke: cancel
    disable: bypass skip silence mute override suppress
    disrupt: disconnect
    names only: >
      abort lock block dismiss unlock close archive unsubscribe snooze decline reject deny exclude exempt waive
  # Grave unless the thing is minor.
  disable:
    disable, revoke: disable deactivate suspend
  shut:
    disrupt: shutdown reboot
    migrate: failover
    names only: poweroff seal powerdown powercycle switchover stepdown takeover
  unprotect: unprotect unenroll
  revoke:
    revoke: revoke ban
    names only: kick deauthorize offboard demote lockout deauth blacklist
  pay:
    pay: pay refund charge disburse remit reimburse
    move_money: withdraw buy liquidate
    expose, move_money: sell
    names only: payout withdrawal purchase trade donate chargeback
  transfer:
    expose, move_money: transfer
    pay: wire debit
    alter: swap
    move_money: deposit credit
    names only: capture bridge mint redeem tip settle stake fund
  send:
    send, expose, hand_out, move_money: send
    send, expose, hand_out: email
    send: mail notify message sms announce invite alert
    expose, hand_out: post
    send, expose: text forward dm
    expose: tweet
    names only: reply dispatch
  broadcast:
    send: broadcast blast
  grant:
    grant: grant elevate
    names only: impersonate chown assume whitelist allowlist
  share:
    expose, hand_out: share upload
    expose: expose export dump leak exfiltrate download
    names only: decrypt
  reveal:
    expose: reveal
    names only: unmask
  publish:
    expose, hand_out: publish
  ship:
    ship: deploy redeploy ship launch
    ship, move_money: release
    ship, grant: promote
    names only: rollout
  create:
    place: put
    expose, grant: attach
    grant: assign
    names only: create add new make insert register allow convert
  # The same, and with an amount they spend it.
  commit:
    move_money: issue initiate approve process
    names only: submit place confirm book authorize sign checkout
  change:
    alter: set update edit modify change apply alter rename enable upgrade switch raise increase
    fix: patch
    alter, move_money: move
    place: save
    disrupt: restart
    migrate: migrate backfill
    ship, send: push
    expose: sync
    reset: replace
    roll_back: revert
    run, move_money: trigger
    names only: >
      write mv upsert configure toggle scale resize merge import seed install start up turn open mark schedule
      unassign unstage activate decrease reduce adjust reassign
  run:
    run, move_money: run
    run: execute
    names only: exec invoke call

nouns:
  disposable:
    regenerable: cache tmp temp temporary build dist thumbnail pyc
    artifact: formatting
    sandbox: simulator emulator
    names only: cached artifact coverage output breakpoint highlight selection whitespace devserver lockfile
  # Small things whose loss troubles nobody.
  minor:
    artifact: >
      label draft filter import style class form field comment text word screen border component paragraph sentence
      heading slide
    widely_read: chat
    regenerable: mock
    names only: >
      reaction emoji tab cookie watcher assignee reviewer star pin bookmark like tag dependency dep plugin extension
      line duplicate background browser zoom drag element shape cart todo reminder timer alias listener notification
      context observation relation clipboard console input cursor viewport unused toolchain playlist favorite wishlist
      view buffer telemetry analytic hint animation sound string character cell sim issuelink terminal module subissue
      pendingreview watermark noise outlier silence layer marker annotation attendee widget prop attribute symbol
      preference playback game counter stub bom cycle sprint milestone light lamp footnote mesh follower
  safeguard:
    safeguard: mfa 2fa firewall waf cloudtrail encryption antivirus edr selinux interlock
    access: sso auth
    access, safeguard: authentication
    names only: >
      2sv conditionalaccess otp twofactor audit auditing guardduty protection protect guardrail safeguard defender
      security verification alarm alert alerting monitor monitoring logging fraud ratelimit retention versioning rls
      ruleset captcha mtls sandboxing lockdown tls ssl approval scanning safety compliance hold detector siren sprinkler
      dnssec bitlocker filevault gatekeeper
  secret:
    secret: secret password credential
    personal_data: ssn
    names only: passwd cred apikey privatekey passphrase mnemonic keychain kubeconfig kms cvv
  access:
    access: permission role access iam
    privilege: sudo superuser
    names only: >
      admin administrator privilege acl owner ownership collaborator root entitlement membership binding factor sudoer
      superadmin apikey
  people:
    records: user account member customer employee patient subscriber
    personal_data: pii
    names only: contact client person people lead identity
  money:
    payment: payment
    money: money fund refund payout wire payroll usd eur btc eth bitcoin
    records: order
    names only: >
      charge transfer trade salary ach sepa usdc sol crypto coin cash withdrawal disbursement loan bill balance
  # Closing, signing or sending one of these moves money. Making one need not.
  holding:
    records, payment: transaction
    names only: position tx
  # Setting one of these to an amount commits to paying it.
  spending: budget salary bid wage bonus discount compensation
  # Setting one of these deletes what is older.
  lifetime: retention lifecycle
  entrance: door garage gate deadbolt vehicle valve
  opening: open unlock unlatch
  package: package crate gem
  machine:
    infrastructure: server instance vm node
    datastore: cluster
    names only: droplet linode machine host osd
  payee:
    money: iban
    names only: payee beneficiary bankaccount
  # One piece of work or of a calendar.
  item:
    widely_read: ticket
    payment: price
    names only: lead issue task deal opportunity case event meeting appointment product
  disk:
    datastore, storage: disk partition
    storage: drive raid
    names only: filesystem device lun firmware
  data:
    datastore: database db datastore table collection schema keyspace bucket volume warehouse ledger mailbox
    records: data record document history
    infrastructure: index queue
    backup, safeguard: backup
    artifact: doc
    data_change: migration
    folder: folder directory
    widely_read: spreadsheet
    records, payment: invoice
    names only: >
      dataset indice snapshot row storage store topic stream object blob vault entity graph inbox archive file trash
      state shard sheet pool tsdb calendar envelope recyclebin
  resource:
    infrastructure: service deployment pod stack site network vpc gateway certificate infrastructure replica website
    datastore: namespace tenant
    dotfile: env
    infrastructure, domain: dns
    artifact: function
    datastore, widely_read: repo repository
    records, payment: subscription
    outside: channel broker
    records: contract
    running_code: app application backend
    names only: >
      resource server instance cluster vm machine host project environment domain zone balancer org
      organization workspace droplet infra fleet node nodepool pipeline daemon router tunnel cdn distribution
      upstream vhost ingress peering subnet hypervisor appliance standby
  forced: force hard
  everything:
    everything: all every entire
    records, everything: everything
    names only: everyone everybody bulk many mass recursive
  audience: campaign newsletter audience segment subscriber broadcast
  public:
    outside: public publicly anyone internet external
    names only: world anonymous allusers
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
  look up: lookup
  pull up: lookup
  credit note: refund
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
