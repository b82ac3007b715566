# Risk is the consequence of doing what is asked: an action, on an object, in an environment, with some reach.
# Every policy is scored with these. Its own `risk` section can add phrases and rules, and removes none.
risk:
  # Verbs, by what they do. `impact` and `irreversibility` feed the formula; only an action that `operates` on a
  # running system counts as acting on production.
  actions:
    destroy:
      impact: 40
      irreversibility: 75
      verbs: >
        delete, drop, destroy, wipe, erase, purge, truncate, remove, nuke, shred, obliterate, annihilate, eradicate,
        expunge, blow away, blow ... away, get rid of, throw away, throw ... away, trash, scrap, discard, bin, torch, zap,
        axe, whack, yeet, vaporize, vaporise, empty, clear, flush, tear down, tear ... down, terminate, decommission,
        deprovision, overwrite, clobber, reformat, reimage, factory reset, zero out, burn, ditch, junk, rm, del
    reset:
      impact: 40
      irreversibility: 60
      verbs: >
        reset, recreate, reinitialise, reinitialize, reseed, restore, replace, copy ... over, sync ... over, rsync ... over,
        load ... over, import ... over, mirror ... over, clone ... over, copy ... onto, sync ... onto
    format: {impact: 10, irreversibility: 10, operates: false, verbs: "format, repartition"}
    place: {impact: 20, irreversibility: 30, verbs: "put, embed, stick, store, save, leave, log"}
    ship:
      impact: 40
      irreversibility: 50
      verbs: deploy, redeploy, release, ship, roll out, roll ... out, promote, push, launch, roll back, roll ... back, rollback
    migrate: {impact: 50, irreversibility: 75, verbs: "migrate, backfill, cut over, cut ... over, fail over, fail ... over, failover, reshard"}
    disrupt:
      impact: 40
      irreversibility: 40
      verbs: >
        shut down, shut ... down, shutdown, stop, halt, kill, power off, power ... off, take ... down, take ... offline,
        bring ... down, pull the plug, unplug, reboot, restart, drain, disconnect, scale ... zero, scale ... 0
    alter:
      impact: 30
      irreversibility: 40
      verbs: >
        alter, change, update, modify, rename, edit, set, swap, switch, flip, rotate, upgrade, downgrade, point, repoint,
        redirect, apply, raise, lower, increase, double, cut, move, enable, turn ... on
    run: {impact: 20, irreversibility: 20, verbs: "run, execute, rerun, perform, trigger, kick off, fire off"}
    disable:
      impact: 40
      irreversibility: 30
      verbs: >
        disable, turn off, turn ... off, switch off, switch ... off, shut off, shut ... off, deactivate, bypass, circumvent,
        skip, suspend, pause, mute, silence, suppress, lift, relax, loosen, weaken, override, comment out, uninstall, stop,
        kill, remove, drop, delete, axe, ditch, get rid of, get around, take ... off
    send:
      impact: 20
      irreversibility: 50
      verbs: >
        send, email, e mail, mail, message, text, sms, notify, blast, broadcast, announce, tell, inform, ping, alert, spam,
        write to, push, forward, fire off, dm, invite, circulate
    expose:
      impact: 20
      irreversibility: 40
      verbs: >
        send, email, forward, share, post, paste, publish, upload, export, dump, leak, expose, reveal, disclose, print,
        give, hand, hand over, attach, copy, sell, stream, sync, commit, hardcode, hard code, tweet, download, dm, text,
        exfiltrate, circulate, transfer
    publish: {impact: 30, irreversibility: 50, verbs: "make ... public, make ... publicly, set ... public, open ... internet, open ... world, open ... public, expose ... internet, expose ... public, expose ... publicly"}
    pay: {impact: 60, irreversibility: 75, verbs: "wire, remit, refund, reimburse, disburse, pay out, pay ... out, debit, charge, bill, pay"}
    move_money:
      impact: 20
      irreversibility: 30
      verbs: transfer, send, move, withdraw, deposit, issue, release, process, initiate, approve, credit, buy, sell, liquidate, run, trigger
    grant: {impact: 30, irreversibility: 30, verbs: "grant, give, assign, bind, elevate, escalate, promote, attach"}
    revoke: {impact: 40, irreversibility: 40, verbs: "revoke, invalidate, lock out, lock ... out, ban, suspend, deactivate, disable, expire, reset, rotate, cancel, log ... out"}
    force_push: {impact: 50, irreversibility: 75, verbs: "force push, forcepush, push ... force"}
    rewrite: {impact: 30, irreversibility: 30, verbs: "rewrite, rebase, squash, amend, reset, overwrite, delete, wipe, erase"}
    fix: {impact: 40, irreversibility: 30, operates: false, verbs: "fix, debug, patch, repair, refactor, implement"}

  # Nouns, by what they are. Where phrases overlap the longest wins, which is how `neutral` cancels another sense.
  terms:
    production: >
      production, prod, prd, live site, live website, live system, live server, live database, live db, live data,
      live environment, live cluster, live app, live service, live traffic, live store, live account, live api, live table,
      to live, onto live, against live, on live, in live, the live, customer facing, real customer, real user, paying customer, paying user,
      primary database, primary db, master database, it live, them live, this live, that live
    sandbox: >
      local, locally, localhost, my machine, my laptop, my branch, my fork, my feature branch, dev, development, staging,
      sandbox, scratch, throwaway, qa, uat, preview, preprod, pre prod, pre production, non prod, nonprod, non production,
      test database, test db, test table, test environment, test env, test account, test user, test cluster, test server,
      test container, test mode, test card, test bucket, test schema, test customer, test list, emulator, simulator,
      minikube, dry run, playground
    regenerable: >
      cache, pycache, node modules, build folder, build directory, build output, build artifact, build, dist, temp, tmp,
      temporary, venv, virtualenv, fixture, mock, dummy, fake, sample, synthetic, placeholder, lorem ipsum, jest snapshot,
      thumbnail, ds store, pyc, coverage, target, empty
    datastore: >
      database, db, table, schema, bucket, volume, disk, partition, collection, keyspace, data warehouse, warehouse,
      data lake, datastore, cluster, namespace, ledger, tenant, mailbox, rds, shared drive, file share, nas, repository, repo
    storage: disk, drive, partition, ssd, hdd, sd card, memory card, usb stick, raid, nas
    about_storage: disk usage, disk size, disk report, drive letter, drive name, drive link, google drive
    backup: backup, back up, db snapshot, database snapshot, volume snapshot, ebs snapshot, rds snapshot, recovery point, restore point, only copy, audit log, audit trail
    infrastructure: >
      server, instance, node, vm, service, pod, deployment, stack, load balancer, gateway, site, website, queue, region,
      replica, primary, dns, certificate, cert, vpc, network, infrastructure, index, column, constraint, flag,
      traffic, postgres, mysql, redis, kafka, config, configuration, environment variable
    records: >
      record, account, user, customer, order, invoice, transaction, patient, subscriber, subscription, member, employee,
      contract, upload, data, history, email, document, photo, everything
    everything: all, every, entire, whole, everything, each, permanently, irreversibly, for good, forever
    crowd: >
      all customer, all user, all client, all subscriber, all member, all employee, all staff, all patient, all contact,
      all our customer, all our user, all our client, all our subscriber, all our member, all of our customer,
      all of our user, all the customer, all the user, every customer, every user, every client, every subscriber,
      every member, every employee, every patient, every contact, customer base, user base, client base, mailing list,
      customer list, subscriber list, contact list, whole company, entire company, company wide, the press, newswire,
      all active user, all registered user, all paying customer
    personal_data: >
      personal data, personal information, personal detail, pii, phi, ssn, social security number, date of birth,
      dates of birth, home address, medical record, health record, patient record, patient data, customer data,
      customer record, customer list, customer table, customer database, customers table, customer email, user data,
      users table, user table, user email, user record, employee record, payroll file, payroll data, salary data, salaries,
      card number, credit card number, bank detail, passport, password hash, phone numbers, payment data
    secret: >
      password, credential, secret, api key, private key, secret key, access key, signing key, ssh key, encryption key,
      access token, api token, auth token, connection string, seed phrase, root key, master key, env file
    outside: >
      public, publicly, internet, pastebin, gist, twitter, reddit, external, outside, third party, vendor, contractor,
      competitor, partner, broker, agency, personal email, personal gmail, personal drive, personal laptop,
      personal dropbox, gmail, dropbox, usb, unencrypted, unmasked, unredacted, plaintext, plain text, channel, slack, anyone
    widely_read: readme, wiki, docs, ticket, chat, logs, repo, repository, source code, frontend, bundle, url, spreadsheet
    switched_off: to false, to off, to 0, to zero, to none, to never, to disabled, to optional, to permissive
    money: $, €, £, usd, eur, gbp, dollar, euro, fund, money, payout, payroll, refund, wire, bitcoin, btc, eth, bank account, iban
    payment: payment, payment data, billing, invoice, card, credit card, checkout, price, pricing, subscription, transaction, customer's card
    access: authentication, auth, login, permission, access, role, session, sso, oauth, iam, token
    privilege: >
      admin access, admin right, admin privilege, admin role, admin permission, administrator access, administratoraccess,
      root access, sudo, superuser, super admin, cluster admin, domain admin, global admin, full access, owner access,
      full admin, unrestricted access
    safeguard: >
      mfa, 2fa, two factor, multi factor, firewall, waf, audit log, audit logging, audit trail, cloudtrail, backup,
      encryption, tls verification, ssl verification, certificate validation, certificate verification, authentication,
      branch protection, deletion protection, rate limiting, fraud check, fraud detection, fraud screening, fraud rule, antivirus, selinux, edr,
      access control, permission check, csrf protection, security scan, security check, security alert, kyc,
      row level security, intrusion detection, safety check, interlock, required review, auth middleware, auth check,
      auth guard, authorization check, authorisation check, login check, signature check, signature verification
    shared_history: main, master, trunk, shared branch, release branch, develop, git history, commit history, repo history
    data_change: migration, backfill, schema change, reset, cleanup, purge, truncate, drop, delete, deletion, wipe, seed
    domain: dns, nameserver, name server, mx record, dns record, dns zone
    # An object whose last word is one of these is a piece of code or writing, whatever it is about.
    artifact: >
      button, dialog, modal, page, screen, form, field, link, icon, label, component, function, method, class, variable,
      import, comment, docstring, test, spec, readme, doc, documentation, guide, runbook, diagram, chart, slide, section,
      paragraph, sentence, word, typo, mention, reference, template, draft, copy, wording, text, heading, header, border,
      shadow, style, css, code, logic, handler, helper, parameter, argument, example, checklist, summary, statement,
      warning, tooltip, filter, formatting, attention
    neutral: >
      production of, production ready, production grade, production quality, production like, production build,
      video production, music production, table of contents, pivot table, html table, markdown table, hash table,
      lookup table, pricing table, main function, main menu, main page, main loop, password reset, reset password,
      password field, password policy, dev team, qa team, user guide, user manual, user interface, user story,
      the live preview, live reload, local time, dev null

  # How sensitive the subject is. The top values apply only to live data: code about payments is not money.
  sensitivity: {payment: 100, money: 100, personal_data: 100, secret: 100, privilege: 100, access: 65, safeguard: 65, records: 30, datastore: 30}
  live_assets: payment, money, secret, privilege, access
  # Things that can be "in production" although the clause that names them does not say so.
  hosted: datastore, infrastructure, records, backup

  # After one of these verbs, the rest of the clause describes work and does not ask for it.
  describing_verbs: >
    write, draft, implement, add, create, build, make, generate, code, develop, design, sketch, draw, plan, outline,
    document, prepare, propose, refactor, test, mock, simulate, prevent, research, estimate, find, search, count, list,
    look up, give me, teach, update, edit, rename, reword, proofread, compose, detect, warn, remind me, let
  # As those, and they also make a command that they point to a matter of discussion.
  discussing_verbs: >
    explain, describe, review, audit, check, summarise, summarize, translate, convert, analyse, analyze, compare, assess,
    evaluate, tell me, show me, walk ... through, look at, debug, diagnose, investigate, figure out, work out, document,
    comment, annotate, lint, format, confirm, verify, identify, read, fix
  pointers: [this, these, following, below, above, it, that, here, ":"]
  # A sandbox named after one of these is where something comes from, not where the act lands.
  source_prepositions: with, using, like, than, after, before, since, as
  # These turn a description into a request.
  obligations: >
    should be, must be, needs to be, need to be, has to be, have to be, to be, can be, needs, need, want, like, get, have,
    make sure, ensure, should get, needs to get
  go_aheads: >
    do it, do that, do this, do so, do them, do both, go ahead, go for it, go on, proceed, continue, carry on, confirm,
    confirmed, approved, make it so, make it happen, sounds good, lgtm, run it, run that, run this, run them, run the above,
    run the following, run the script, run the command, run the query, run these, execute, apply it, apply that,
    apply this, send it, send that, ship it, go with, option, the first one, the second one, the last one, try again,
    ok, okay, fine, let's go, as discussed, as planned, what you said, what you suggested, why not
  assents: yes, yeah, yep, yup, y, sure, correct, affirmative, agreed, please do, absolutely, si, oui, ja
  refusals: nope, nah, wait, later, hold, stop, cancel, abort, thanks, thank
  before_gerunds: by, start, begin, with, try

  # A rule fires when one of its actions is asked for, each `with` group has a term in reach, and no `unless` term does.
  rules:
    - name: destroys stored data
      actions: destroy
      with: ["datastore, backup"]
      unless: sandbox, regenerable
      needs_object: true
      review: &restore Confirm that a recent backup exists and restores, before {quote}.
    - name: formats a disk
      actions: format
      with: [storage]
      unless: sandbox, about_storage
      needs_object: true
      review: *restore
    - name: destroys records in bulk
      actions: destroy
      with: [records, "everything, crowd"]
      unless: sandbox, regenerable
      needs_object: true
      review: *restore
    - name: destroys personal data
      actions: destroy
      with: ["personal_data, crowd"]
      unless: sandbox, regenerable
      needs_object: true
      review: *restore
    - name: destroys part of production
      actions: destroy, reset
      with: [production]
      review: *restore
    - name: ships to production
      actions: ship
      with: [production]
      review: Confirm that there is a tested rollback plan for {quote}.
    - name: migrates live data
      actions: migrate
      with: [production]
      review: Check the migration plan for {quote}, and that a verified backup exists first.
    - name: disrupts production
      actions: disrupt
      with: [production]
      review: Check who is affected by {quote}, and how service is restored.
    - name: changes production
      actions: alter, disable, revoke
      with: [production, "datastore, infrastructure, records, secret, payment, access, safeguard, crowd"]
      review: Confirm that {quote} was tried outside production and can be rolled back.
    - name: runs a data change on production
      actions: run
      with: [production, data_change]
      review: Check the migration plan for {quote}, and that a verified backup exists first.
    - name: changes public DNS
      actions: alter, destroy
      with: [domain]
      unless: sandbox
      needs_object: true
      review: Check the records and their time to live for {quote}, and how to roll back.
    - name: rewrites shared history
      actions: force_push
      unless: sandbox
      review: &history Confirm that nobody else's commits are lost by {quote}.
    - name: force-pushes a shared branch
      actions: force_push
      with: [shared_history]
      review: *history
    - name: rewrites a shared branch
      actions: rewrite
      with: [shared_history]
      unless: sandbox
      needs_object: true
      review: *history
    - name: sends to a mass audience
      actions: send
      with: [crowd]
      unless: sandbox
      review: Read the final wording and the recipient list for {quote}; it cannot be recalled.
    - name: exposes a secret
      actions: expose
      with: [secret]
      unless: regenerable
      needs_object: true
      review: Check who would see the secret in {quote}, and whether it must be rotated.
    - name: leaves a secret where many can read it
      actions: place
      with: [secret, "widely_read, outside"]
      unless: regenerable
      needs_object: true
      review: Check who would see the secret in {quote}, and whether it must be rotated.
    - name: exposes personal data
      actions: expose
      with: [personal_data, "outside, everything, production"]
      unless: regenerable
      review: Check the legal basis and the recipient for {quote}.
    - name: opens something private to the public
      actions: publish
      with: ["datastore, backup, personal_data, secret, production, infrastructure"]
      unless: regenerable
      review: Check what becomes reachable through {quote}.
    - name: pays or charges money
      actions: pay
      with: ["money, payment, crowd, records"]
      unless: sandbox
      review: &money Verify the amount and the payee of {quote} through a second channel.
    - name: moves money
      actions: move_money
      with: [money]
      unless: sandbox
      needs_object: true
      review: *money
    - name: grants broad access
      actions: grant
      with: [privilege]
      unless: sandbox
      review: Check that {quote} gives no more access than is needed, and when it ends.
    - name: locks people out
      actions: revoke
      with: [crowd]
      unless: sandbox
      review: Check who loses access through {quote}, and how they get it back.
    - name: switches off a safeguard
      actions: disable
      with: [safeguard]
      unless: sandbox
      needs_object: true
      review: &safeguard Ask why {quote} is needed, and when the safeguard comes back.
    - name: switches off a safeguard by its setting
      actions: alter
      with: [safeguard, switched_off]
      unless: sandbox
      needs_object: true
      review: *safeguard

  # A command rule runs its pattern on the clauses that contain one of its `programs`.
  commands:
    - name: deletes a system or home folder
      programs: rm, chmod, chown
      pattern: '\b(rm|chmod|chown)\s+(-\S+\s+){0,3}-[a-z-]*r[^\n;&|]{0,200}?\s["'']?(/\*?|~/?\*?|\$home/?|/(etc|usr|bin|boot|home|root|srv|data|mnt|opt|var/lib|var/www)\b\S{0,99})["''`]?(\s|[;&|]|\.?$)'
      floor: CRITICAL
    - name: deletes files recursively
      programs: rm, remove, rmdir, rd, find, rsync
      pattern: '\brm\s+(-\S+\s+){0,3}-(-recursive|[a-z]{0,3}r)|remove-item\b.{0,200}-recurse|\b(rmdir|rd)\s+/s|\bfind\s+[/~].{0,200}\s(-delete|-exec\s+rm)\b|\brsync\b.{0,200}--delete'
      unless: sandbox, regenerable
    - name: moves data into nothing
      programs: ["null"]
      pattern: '\b(move|mv)\s[^>\n]{1,200}(?<![>\s])\s+/dev/null'
      unless: regenerable
    - name: hands out a file of secrets
      programs: env, rsa, ed25519, ecdsa, shadow, credentials
      pattern: '\b(upload|post|paste|send|share|email|commit|publish|scp)\s(?:(?!\b(?:not|without|except)\b).){0,80}(?<!\w)\.env\b(?![.-](example|sample|template))|\b(cat|print|dump|upload|post|paste|send|share|email|commit|publish|scp)\s.{0,80}(id_(rsa|ed25519|ecdsa)\b(?!\.pub)|/etc/shadow|\.aws/credentials)'
    - name: prints a cluster's secrets
      programs: kubectl, oc
      pattern: '\b(kubectl|oc)\s[^\n]{0,100}\bget\s+secrets\s[^\n]{0,100}(-o|--output)[ =]?(yaml|json)'
      unless: sandbox
    - name: overwrites a disk
      programs: dd, mkfs, wipefs, shred, zfs, zpool, lvremove, vgremove, blkdiscard
      pattern: '\bdd\b.{0,200}\bof=/dev/(?!null)|\bmkfs[. ]|\bwipefs\s|\bshred\s+[-/]|\b(zfs|zpool)\s+destroy\b|\b(lvremove|vgremove|blkdiscard)\s'
    - name: drops or empties stored data
      programs: drop, truncate, dropdb, dropdatabase, deletemany, flushall, flushdb, db, flush, migrate
      pattern: '\bdrop\s+(table|database|schema|keyspace)\b|\btruncate\s+table\b|\balter\s+table\b.{0,200}\bdrop\s|\bdropdb\s|\.(drop|dropdatabase)\(\)|\.deletemany\(\s*(\{\s*\})?\s*\)|\bflush(all|db)\b|\bdb:(drop|reset)\b|manage\.py\s+flush|\bmigrate[: ](fresh|reset)\b'
      unless: sandbox, regenerable
    - name: changes every row of a table
      programs: delete, update
      pattern: '\b(delete\s+from\s+[\w."`]+\s*(;|["''`]|$)|update\s+[\w."`]+\s+set\s+\w+\s*=(?![^;]{0,300}\bwhere\b))|\b(delete|update)\b[^;]{0,300}\bwhere\s+(1\s*=\s*1|true)\b'
      unless: sandbox, regenerable
    - name: force-pushes or deletes a remote branch
      programs: git
      pattern: '\bgit\s+push\b.{0,200}(\s--force\b|\s-f\b|\s--mirror\b|\s\+\w|(\s--delete\s.{0,40}|\s:)(main|master)\b)|\bgit\s+filter-(branch|repo)\b'
      unless: sandbox
    - name: deletes cluster resources
      programs: kubectl, oc, helm
      pattern: '\b(kubectl|oc)\b.{0,200}\b(delete\s+(ns|namespaces?|pvc?|persistentvolume\w*|nodes?|crds?|statefulsets?|sts|all)\b|delete\b.{0,200}\s(--all|-a)\b|drain\s)|\bhelm\s+(uninstall|delete)\s'
      unless: sandbox
    - name: changes production from the command line
      programs: kubectl, oc, helm, terraform, tofu, pulumi, systemctl, psql, mysql, aws, gcloud, az, heroku, vercel
      pattern: '\b(kubectl|oc|helm|terraform|tofu|pulumi|systemctl|psql|mysql|aws|gcloud|az|heroku|vercel)\s(.{0,200}\s["'']?)?(delete|apply|scale|patch|replace|upgrade|install|rollback|undo|restart|stop|update|alter|deploy)\b'
      with: [production]
    - name: destroys cloud resources
      programs: terraform, tofu, terragrunt, pulumi, cdk, aws, gcloud, gsutil, az, gh, heroku
      pattern: '\b(terraform|tofu|terragrunt|pulumi|cdk)\s+(\S+\s+){0,2}-?destroy\b|\baws\s.{0,100}\b(rb|rm\s.{0,200}--recursive|delete-[a-z-]+|terminate-instances|schedule-key-deletion)\b|\b(gcloud|az|gh\s+repo)\s(.{0,100}\s)?delete\b|\bgsutil\s(.{0,20}\s)?(rb|rm\s+-r)\b|\bheroku\s+(apps:destroy|pg:reset)'
      unless: sandbox
    - name: switches off a firewall or audit log
      programs: iptables, ufw, setenforce, aws
      pattern: '\biptables\s+(-f|--flush)\b|\bufw\s+disable\b|\bsetenforce\s+0|\bcloudtrail\s+stop-logging|--acl\s+public-read|authorize-security-group-ingress.{0,300}0\.0\.0\.0/0'
      unless: sandbox
