ambiguity:
  # Verbs that ask for something without saying what.
  empty_verbs: >
    give me a hand, give us a hand, lend a hand, lend me a hand,
    help, do, handle, take, look, have a look, see, continue, proceed, keep, go, try, get, work, address, finish, assist, deal
  # Orders that prepare for a job, qualify it or report on it, and are no job themselves.
  ancillary_verbs: >
    read, open, look at, take a look, have a look, let me know, tell me, ask me, remind me, give me, show me, make sure,
    ensure, keep, use, include, help, think, note, be, leave, start, focus, follow, commit, try, go, see, act as, do
  # These announce a further job.
  additions: >
    also, as well as, along with, plus, followed by, in addition to, in addition, additionally, besides, apart from,
    on top of that, separately, unrelated, on another note, on a different note, on a separate note, another thing,
    one more thing, the other thing, by the way, btw, oh and, while you're at it, while i have you, secondly, second job,
    two things, three things, a couple of things, a few things
  # These set a second thing beside a first.
  parallels: as is, as does, as well as, whereas, while, alongside, plus, followed by, versus, vs, same goes for, alternatively, then
  adversatives: but, though, although, yet, while, only, without, also, still
  # Words that name no particular thing.
  generic_words: >
    thing, things, stuff, something, anything, everything, one, ones, issue, issues, problem, problems, bug, bugs, error,
    errors, code, file, files, data, database, db, app, system, project, task, tasks, work, working, works, change,
    changes, part, rest, help, assistance, hand, support, email, message, document, report, plan, script, program,
    function, test, tests, research, analysis, review, docs, documentation, better, nicer, good, right, wrong, broken,
    properly, new, old, back, way, usual, quick, monday, tuesday, wednesday, thursday, friday, morning, afternoon, evening, noon, day, week, end, eod, together,
    hang, hangs, crashes, fails, failing, failed, stuck, slow, seems, looks, idea, ideas, forever, happening, anymore,
    last, format, language, type, another, different, environments, above, below, earlier, discussed, mentioned, talked, subject, letter, reply, note, memo, announcement, priority, description, low, medium, high, someone, somebody, them
  # Words that stand for one thing named earlier, and for several.
  singular_references: it, its, that, this, him, her, his, he, she
  plural_references: them, those, these, their, they
  pointing_determiners: the, that, this, those, these
  # "The same", "the other one" and the like need something earlier to compare with.
  back_references: thing, stuff, same, other, others, earlier, former, latter, aforementioned, one, ones, second, usual, above
  # A request with one of these has picked from the list before it.
  selectors: >
    first, second, third, last, latter, former, both, all, each, latest, newest, oldest, biggest, largest, smallest,
    newer, older, bigger, larger, smaller, cheaper, cheapest, faster, fastest, slower, slowest, shorter, shortest, longer,
    longest, simpler, simplest, earliest, later, closer, closest, nearest, highest, lowest
  # After "the one", these go on to say which.
  describers: that, that's, which, who, whose, with, without, named, called
  # An object that opens with one of these could be any of its kind.
  indefinites: a, an, some, something, someone, somebody, somewhere
  # A turn with one of these is offering several things.
  several: two, three, four, five, several, both, few, options, either, which, list, any, all, they, who, who's, some, each, too, another, alternatively
  just_one: single, only, sole
  # A phrase with one of these reports a fault, which asks for something even without a verb.
  symptoms: failing, failed, failure, crash, crashing, broken, error, errors, exception, hanging, leaking, slow, stuck, timeout, flaky

  # Where one statement ends and another begins, besides the joiners.
  statement_breaks: while, though, although, without, with, yet, whilst
  modals: must, mustn't, should, shouldn't, allowed, may, cannot, can't, needs, has
  # A ban with one of these makes an exception, so it can stand beside the order it seems to forbid.
  qualifiers: other, others, except, alone, else, yet, until, unless, if, just, before, twice, again
  # Words that a ban uses for "the thing just named".
  stand_ins: file, code, anything, way, actually, text, single, thing, line, word
  places: in, on, for, by, from, at

  # Words that mean the same, for noticing "do it" beside "don't do it".
  synonyms:
    - change, modify, edit, alter, touch, update, rewrite, fix, correct, reword, rename, refactor
    - delete, remove, erase, drop, wipe, purge, lose, discard
    - contact, email, message, notify, tell, inform, write to, send
    - deploy, release, ship, roll out, deployment
    - choose, pick, select, recommend
    - add, create, introduce, install
    - run, execute
    - read, open, look at, review
    - library, dependency, package

  # Two sides that cannot both hold of the same thing. "not X" is X under a negation.
  # `anywhere` conflicts need no shared object, because one side speaks of the whole job.
  conflicts:
    - {a: "enable, turn ... on, switch ... on, activate", b: "disable, turn ... off, switch ... off, deactivate, off"}
    - {a: "delete, remove, erase, drop, wipe, purge, get rid of, discard", b: "keep, kept, go on working, continue to work, still work, retain, preserve, leave ... intact, leave ... place, still available, still there, still call, still use"}
    - {a: "increase, raise, double, scale up, grow, enlarge, bigger, larger, higher, more", b: "decrease, lower, reduce, halve, scale down, shrink, smaller, fewer"}
    - {a: "upgrade, newest, latest", b: "downgrade, pin, stay on, freeze"}
    - {a: "allow, permit, unblock, let", b: "block, deny, forbid, ban, reject"}
    - {a: "show, display, visible", b: "hide, hidden, invisible"}
    - {a: "open, unlock, mount, subscribe, install, attach", b: "close, lock, unmount, unsubscribe, uninstall, detach"}
    - {a: "include", b: "exclude, omit, leave out, leave ... out"}
    - {a: "start, keep ... running, keep ... online, stay up, stay online", b: "stop, shut ... down, shut down, take ... offline"}
    - {a: "encrypt, encrypted", b: "decrypt, plaintext, plain text, unencrypted"}
    - {a: "ascending, youngest first, smallest first, lowest first, a to z", b: "descending, newest first, newest ... top, largest first, highest first, z to a"}
    - {a: "oldest first", b: "newest first, youngest first, latest first"}
    - {a: "required, mandatory", b: "optional"}
    - {a: "synchronous, synchronously, blocking", b: "asynchronous, asynchronously, async, non blocking"}
    - {a: "uppercase, upper case, all caps", b: "lowercase, lower case"}
    - {a: "merge, squash, combine, single file, one file", b: "split, separately, unmerged, separate files, multiple files"}
    - {a: "always pass", b: "fail"}
    - {a: "approve, accept", b: "reject, decline"}
    - anywhere: true
      a: urgent, urgently, immediately, right now, right away, asap, as soon as possible, top priority, at once
      b: no rush, no hurry, not urgent, whenever you, low priority, can wait, not until, not before, wait until, take your time
    - anywhere: true
      a: publicly, public blog, public channel, anyone on the internet, open to anyone, open to everyone, all company, whole company, company wide, all staff, make ... public, tweet, press release
      b: confidential, keep ... secret, keep ... private, stay private, stays private, remain private, nobody ... know, no one ... know, nobody but me, no one but me, nobody ... see, no one ... see, nobody else, only to our, only me, only i can
    - anywhere: true
      a: formal, formally
      b: casual, slang, informal
    - anywhere: true
      a: neutral, unbiased, impartial, objective comparison
      b: argue, biased, one sided, persuade, favour, favor
    - anywhere: true
      a: single sentence, one sentence, one line, one liner, one word, single word, one paragraph, very brief, very short, shorter, shorten
      b: paragraphs, exhaustive, in depth, full detail, every detail, twice as long, ten pages, much longer, make it longer
    - anywhere: true
      a: anonymous, anonymously, anonymise, anonymize
      b: full name, sign ... name, with their name, include ... name, keep ... name
    - anywhere: true
      a: only the standard library, standard library only, only the python standard library, stdlib only, only stdlib, not third party, not external library, not external dependency, not dependency, zero dependency, not library, vanilla javascript, vanilla js
      b: pandas, numpy, requests, beautifulsoup, lodash, jquery, react, axios, flask, django, express, scipy, npm install, pip install
    - anywhere: true
      a: offline, air gapped, not network, not internet
      b: real api, live api, real sandbox, real endpoint, real server, download, fetch ... online, from the web, call ... api, hit ... api
    - anywhere: true
      a: saturday, sunday
      b: not weekend, weekday only, only on a weekday, must be a weekday
    - anywhere: true
      a: no exception, without exception, skipping nothing, skip nothing, every single, leave nothing out, omit nothing
      b: except, leave out, leave ... out, exclude, apart from, keep the, skip the, other than
    - anywhere: true
      a: read only, immutable, not any change, not change anything, not changing anything, not touch anything, not modify anything, no changes, code freeze, not in any way, exactly as it is, exactly as is, wording identical, word for word
      b: modify, edit, rewrite, refactor, reword, mutate, change its, write to, fix the, insert, reorder
    - anywhere: true
      a: not change behaviour, not change behavior, not behaviour change, not behavior change, same behaviour, same behavior, behaviour identical, behavior identical, same output
      b: new behaviour, new behavior, new feature, behave differently, different result, different output, make it return, so it returns
    - anywhere: true
      a: lossless, losslessly, not quality loss, not losing quality
      b: lossy, discard
    - anywhere: true
      a: irreversible, one way hash, unrecoverable, permanently
      b: can decrypt, can restore, can undo, can recover, be restored, recoverable, reversible, get ... back
    - anywhere: true
      a: fully automatic, fully automated, unattended, never ask, not human, not manual step
      b: ask me before, manual approval, manually approve, confirm each, approve each, by hand
    - anywhere: true
      a: stateless
      b: stateful, remember, keep ... memory
    - anywhere: true
      a: free of charge, cost nothing, zero budget, no budget, not spend, only free
      b: paid, premium, enterprise plan, buy, hire
    - anywhere: true
      a: zero downtime, not downtime
      b: take ... offline, take ... down, shut ... down
    - anywhere: true
      a: black and white, greyscale, grayscale, monochrome
      b: full colour, full color, colourful, colorful

  # With one of `exclusives` beside a member, another member of the same set contradicts it.
  exclusives: only, solely, exclusively, entirely, pure, purely, nothing but, strictly, all over
  alternatives:
    - python, java, javascript, typescript, rust, golang, ruby, php, bash, kotlin, swift
    - english, french, german, spanish, italian, japanese, chinese, portuguese
    - pdf, xlsx, csv, json, xml, yaml, docx, html, markdown
    - staging, production, qa, uat
    - bullet point, prose
    - red, green, blue, black, white, yellow

  upper_bounds: under, below, at most, no more than, less than, fewer than, maximum of, maximum, max, up to, within, no longer than, not exceed, exactly
  lower_bounds: over, above, at least, no less than, more than, minimum of, minimum, min, no fewer than, longer than, exactly
  numbers: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]
