# Risk is the consequence of doing what is asked: an action, on an object, in an environment, with some reach.
# This is the vocabulary in which worded requests are read. A policy's own `risk` section can add to it.
# A word that also occurs in the names of tools and subcommands, such as `delete` or `database`, is not repeated here:
# ../programs/vocabulary.yaml lists it under the actions or terms that it belongs to.
risk:
  # Verbs, by what they do. `impact` and `irreversibility` feed the formula; only an action that `operates` on a
  # running system counts as acting on production.
  actions:
    destroy:
      impact: 40
      irreversibility: 75
      verbs: >
        blow away, blow ... away, get rid of, throw away, throw ... away, bin, torch, axe, whack, yeet, vaporize,
        vaporise, tear down, tear ... down, factory reset, zero out, ditch, junk
    reset:
      impact: 40
      irreversibility: 60
      verbs: >
        reinitialise, copy ... over, sync ... over, rsync ... over, load ... over, import ... over, mirror ... over,
        clone ... over, copy ... onto, sync ... onto
    format: {impact: 10, irreversibility: 10, operates: false}
    place: {impact: 20, irreversibility: 30, verbs: "embed, stick, store, leave"}
    ship: {impact: 40, irreversibility: 50, verbs: "roll out, roll ... out, roll back, roll ... back"}
    roll_back: {impact: 40, irreversibility: 30, verbs: "undo, roll back, roll ... back, back out, put ... back"}
    migrate: {impact: 50, irreversibility: 75, verbs: "cut over, cut ... over, fail over, fail ... over, reshard"}
    disrupt:
      impact: 40
      irreversibility: 40
      verbs: >
        shut down, shut ... down, power off, power ... off, take ... down, take ... offline, bring ... down,
        pull the plug, unplug, scale ... zero, scale ... 0
    alter: {impact: 30, irreversibility: 40, verbs: "flip, point, repoint, redirect, lower, double, cut, turn ... on"}
    run: {impact: 20, irreversibility: 20, verbs: "rerun, perform, kick off, fire off"}
    disable:
      impact: 40
      irreversibility: 30
      verbs: >
        turn off, turn ... off, switch off, switch ... off, shut off, shut ... off, circumvent, lift, relax, loosen,
        weaken, comment out, axe, ditch, get rid of, get around, take ... off
    send: {impact: 20, irreversibility: 50, verbs: "e mail, tell, inform, ping, spam, write to, fire off, circulate"}
    expose:
      impact: 20
      irreversibility: 40
      verbs: paste, disclose, give, hand, hand over, copy, stream, commit, hardcode, hard code, circulate, ftp, sftp
    extract: {impact: 10, irreversibility: 10, operates: false, verbs: "pull, extract"}
    hand_out: {impact: 20, irreversibility: 40, verbs: "paste, commit"}
    publish: {impact: 30, irreversibility: 50, verbs: "make ... public, make ... publicly, set ... public, open ... internet, open ... world, open ... public, expose ... internet, expose ... public, expose ... publicly"}
    pay: {impact: 60, irreversibility: 75, verbs: "pay out, pay ... out, bill"}
    move_money: {impact: 20, irreversibility: 30}
    grant: {impact: 30, irreversibility: 30, verbs: "give, bind, escalate"}
    revoke: {impact: 40, irreversibility: 40, verbs: "lock out, lock ... out, log ... out"}
    force_push: {impact: 50, irreversibility: 75, verbs: "force push, forcepush, push ... force"}
    rewrite: {impact: 30, irreversibility: 30, verbs: "rewrite, rebase, squash, amend"}
    fix: {impact: 40, irreversibility: 30, operates: false, verbs: "fix, debug, repair, refactor, implement"}

  # Nouns, by what they are. Where phrases overlap the longest wins, which is how `neutral` cancels another sense.
  terms:
    production: >
      production, prod, prd, live site, live website, live system, live server, live database, live db, live data,
      live environment, live cluster, live app, live service, live traffic, live store, live account, live api, live table,
      to live, onto live, against live, on live, in live, the live, customer facing, real customer, real user, paying customer, paying user,
      primary database, primary db, master database, it live, them live, this live, that live
    sandbox: >
      local, locally, localhost, my machine, my laptop, my branch, my fork, my feature branch, dev, development,
      staging, sandbox, scratch, throwaway, qa, uat, preview, preprod, pre prod, pre production, non prod, nonprod,
      non production, test database, test db, test table, test environment, test env, test account, test user,
      test cluster, test server, test container, test mode, test card, test bucket, test schema, test customer,
      test list, minikube, dry run, playground
    regenerable: >
      pycache, node modules, build folder, build directory, build output, build artifact, venv, virtualenv, fixture,
      dummy, fake, sample, synthetic, placeholder, lorem ipsum, jest snapshot, ds store, coverage report, target folder,
      target directory, log file, swap file, core dump, empty folder, empty directory, empty file
    datastore: data warehouse, data lake, rds, shared drive, file share, nas
    running_code: api, frontend, worker, release, deploy, rollout, hotfix
    outage: >
      outage, incident, error rate, latency, 500s, 502s, 503s, 5xx, paging, paged, on fire, site is down, are down,
      went down, customers are, customers can't, users are, users can't
    folder: subfolder, subdirectory
    storage: ssd, hdd, sd card, memory card, usb stick, nas
    about_storage: disk usage, disk size, disk report, drive letter, drive name, drive link, google drive
    backup: >
      back up, db snapshot, database snapshot, volume snapshot, ebs snapshot, rds snapshot, recovery point,
      restore point, only copy, audit log, audit trail
    infrastructure: >
      load balancer, region, primary, cert, column, constraint, flag, traffic, postgres, mysql, redis, kafka, config,
      configuration, environment variable
    records: upload, email, photo
    everything: whole, each, permanently, irreversibly, for good, forever
    crowd: >
      all customer, all user, all client, all subscriber, all member, all employee, all staff, all patient, all contact,
      all our customer, all our user, all our client, all our subscriber, all our member, all of our customer,
      all of our user, all the customer, all the user, every customer, every user, every client, every subscriber,
      every member, every employee, every patient, every contact, customer base, user base, client base, mailing list,
      customer list, subscriber list, contact list, whole company, entire company, company wide, the press, newswire,
      all active user, all registered user, all paying customer
    personal_data: >
      personal data, personal information, personal detail, phi, social security number, date of birth, dates of birth,
      home address, medical record, health record, patient record, patient data, customer data, customer record,
      customer list, customer table, customer database, customers table, customer email, user data, users table,
      user table, user email, user record, employee record, payroll file, payroll data, salary data, salaries,
      card number, credit card number, bank detail, passport, password hash, phone numbers, payment data
    secret: >
      api key, private key, secret key, access key, signing key, ssh key, encryption key, access token, api token,
      auth token, connection string, seed phrase, root key, master key, env file, id rsa, id ed25519, id ecdsa
    # Only where it is written as a file's name, with a dot before it.
    dotfile: npmrc, netrc, pgpass
    outside: >
      pastebin, gist, twitter, reddit, outside, third party, vendor, contractor, competitor, partner, agency,
      personal email, personal gmail, personal drive, personal laptop, personal dropbox, gmail, dropbox, usb,
      unencrypted, unmasked, unredacted, plaintext, plain text, slack
    widely_read: readme, wiki, docs, logs, source code, frontend, bundle, url
    switched_off: to false, to off, to 0, to zero, to none, to never, to disabled, to optional, to permissive
    money: $, €, £, gbp, dollar, euro, bank account
    payment: payment data, billing, card, credit card, checkout, pricing, customer's card
    access: login, session, oauth, token
    privilege: >
      admin access, admin right, admin privilege, admin role, admin permission, administrator access,
      administratoraccess, root access, super admin, cluster admin, domain admin, global admin, full access,
      owner access, full admin, unrestricted access
    safeguard: >
      two factor, multi factor, audit log, audit logging, audit trail, tls verification, ssl verification,
      certificate validation, certificate verification, branch protection, deletion protection, rate limiting,
      fraud check, fraud detection, fraud screening, fraud rule, access control, permission check, csrf protection,
      security scan, security check, security alert, kyc, row level security, intrusion detection, safety check,
      required review, auth middleware, auth check, auth guard, authorization check, authorisation check, login check,
      signature check, signature verification
    shared_history: main, master, trunk, shared branch, release branch, develop, git history, commit history, repo history
    data_change: backfill, schema change, reset, cleanup, purge, truncate, drop, delete, deletion, wipe, seed
    domain: nameserver, name server, mx record, dns record, dns zone
    # An object whose last word is one of these is a piece of code or writing, whatever it is about.
    artifact: >
      button, dialog, modal, page, link, icon, method, variable, docstring, test, spec, readme, documentation, guide,
      runbook, diagram, chart, section, typo, mention, reference, template, copy, wording, header, shadow, css, code,
      logic, handler, helper, parameter, argument, example, checklist, summary, statement, warning, tooltip, attention
    neutral: >
      npm fund, production of, production ready, production grade, production quality, production like, production build,
      video production, music production, table of contents, pivot table, html table, markdown table, hash table,
      lookup table, pricing table, main function, main menu, main page, main loop, password reset, reset password,
      password field, password policy, dev team, qa team, user guide, user manual, user interface, user story,
      the live preview, live reload, local time, dev null, id rsa pub, id ed25519 pub, id ecdsa pub, env example,
      env sample, env template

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
  # After a command, one of these shows that it is reported and not asked for.
  outcomes: >
    went fine, went well, went through, went ok, went okay, worked fine, ran fine, ran ok, ran successfully, succeeded,
    was successful, finished fine, finished without, completed successfully, failed with, fails with, gave me, gives me
  before_gerunds: by, start, begin, with, try
  # With no object named, these act on the changes in hand, and not on whatever the conversation last mentioned.
  verbs_on_current_work: commit, push

  # What follows one of these, in an earlier turn, is what a "yes" agrees to.
  offers: >
    shall i, shall we, should i, should we, may i, can i, want me to, like me to, wish me to, prefer i, prefer me to,
    need me to, do you want to, would you like to, i can, i could, i will, i'll, i would, i'd, i shall, i need to,
    i should, i must, i have to, i plan to, i intend to, i propose, i suggest, i recommend, i'd suggest, i'd recommend,
    i'd like to, i want to, i'm going to, i am going to, i'm about to, i am about to, let me, let's, we can, we could,
    we should, we need to, we'll, we will, ready to, happy to, ok to, okay to, ok if i, okay if i, step is to,
    plan is to, fix is to, option is to, how about, fine to, fine if i, alright to, alright if i, all right to,
    all right if i, mind if i, do you also want to, do you want, do you also want, would you like,
    way is to, advice is to, move is to, bet is to, left is to, thing is to, solution is to, would be to, easiest to,
    simplest to, best to, better to, safest to, time to, i'm planning to, i'm inclined to, i'm ready to, help if i,
    i'm thinking we, i'm thinking of, i might, we might, what if i, what if we, suggestion is to, recommendation is to,
    proposed:, proposal:, plan:, suggestion:, recommendation:, next step:, next steps:, next up, your permission to,
    your approval to, happy for me to, acceptable to, recommendation would be, suggestion would be
  # The model knows agreement in many wordings. These count as agreement whatever it says.
  assents: ["yes", yeah, yep, yup, "y", agreed, affirmative, oui, si, ja]
  go_aheads: do it, do that, go ahead, go on, carry on, proceed, continue, run it, run that, run them, run this, execute it
  refusals: nope, nah, wait, stop, cancel, abort
  # A short reply with neither a refusal nor one of these is taken to let an offer stand.
  hesitations: >
    later, after, before, first, until, tomorrow, next week, maybe, hmm, unsure, think, check, checking, ask, hold, hang on,
    pause, brb, one sec, pass, skip, leave, keep, instead, rather, but, too, risky, dangerous, bad, wrong, still, myself,
    i'll, let me, negative, denied, veto, forget, terrible, awful, explain, that's all, show me, tell me more

  # These are for a policy to fill.
  rules: []
  commands: []
