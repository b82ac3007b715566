# General English: how requests open, where clauses join, and which words are only grammar.
language:
  # Skipped on the way to a clause's verb.
  fillers: >
    ok, okay, k, kk, alright, all right, right, well, so, now, hey, hi, hello, yo, hm, hmm, hmmm, um, uh, oh, ah, yes,
    yeah, yep, yup, sure, nope, great, cool, nice, good, perfect, awesome, excellent, fine, thanks, thank you, thx, sorry,
    wait, actually, anyway, btw, also, just, simply, first, firstly, second, secondly, third, next, then, after that,
    afterwards, finally, last, lastly, meanwhile, separately, additionally, maybe, perhaps, probably, quickly, quick,
    immediately, urgently, urgent, asap, permanently, completely, totally, fully, recursively, manually, automatically,
    carefully, briefly, temporarily, directly, quietly, silently, forcibly, irreversibly, really, definitely, again,
    today, tonight, tomorrow, for now, right now, in the meantime, while you're at it, while you're there, as well,
    one more thing, by the way, at the end, when you're done, once that's done, when done, unrelated, bulk, batch,
    mass, hard, re, either, else
  # An order follows.
  requests: >
    please, pls, plz, kindly, can you, could you, would you, will you, can u, could u, can we, could we, shall we,
    can someone, could someone, can somebody, can't you, couldn't you, would you mind, would you be so kind as to, is it possible for you to, hoping you can, i need someone to, do you mind, are you able to,
    would you be able to, i want you to, i need you to, i'd like you to, i would like you to, we need you to,
    i want to, i need to, i'd like to, id like to, i would like to, i wanna, i have to, i'm trying to, i am trying to,
    i'm looking to, i am looking to, we need to, we want to, we'd like to, we would like to, we have to, we should,
    we must, we gotta, you should, you need to, you must, you can, you have to, you will, need to, need you to, want to,
    gotta, let's, lets, let us, help me, help me to, help us, help us to, assist me in, assist me with, assist me to,
    go ahead and, go and, try to, try and, time to, it's time to, remember to, be sure to, make sure to, make sure you,
    feel free to, proceed to, your task is to, your job is to, the task is to, why not, why don't you, why don't we,
    do me a favour and, move on to, move on with,
    do me a favor and, it would be great if you could, i'd appreciate it if you could, i was wondering if you could,
    any chance you could, any chance you can
  # A thing wanted follows.
  wishes: >
    i need, i want, i'd like, id like, i would like, we need, we want, we'd like, we would like, need, looking for,
    i'm looking for, i am looking for, can i get, can i have, could i get, i could use
  # Verbs whose object is a command.
  launchers: run, execute, exec, sudo
  # Verbs that a bare second verb belongs to, as in "don't let it run".
  causatives: let, letting, make, making, have, having
  prohibitions: >
    don't, dont, do not, never, not, no need to, let's not, we must not, you must not, must not, we mustn't, you mustn't,
    we should not, we shouldn't, you should not, you shouldn't, i don't want to, i don't want you to, i do not want to,
    i do not want you to, we don't want to, we don't need to, you don't need to, i don't need you to, avoid,
    under no circumstances, on no account, refrain from, hold off on, neither, there's no need to, there is no need to, i'm not asking you to, without, rather than, instead of,
    leave ... alone, leave ... untouched, stay out of, stay away from
  # After a prohibition, one of these turns it back into an order.
  reversals: >
    forget to, forget about, forget, fail to, neglect to, neglect, omit to, omit, hesitate to, be afraid to, wait to, skip,
    leave out, miss, put off, delay, postpone
  # Verbs besides those of the categories and the risk actions.
  verbs: >
    accept, lint, revert, bisect, cherry pick, stash, compile, rebuild, refresh, render, scrape, crop, trim, put together, adapt, alphabetise, halve, free, enlarge, shrink, decline, divide, encrypt, decrypt, add, address, adjust, advise, allow, alter, annotate, append, apply, approve, arrange, ask, assign,
    attach, avoid, begin, bring, bump, choose, clarify, combine, come up with, complete, confirm, connect, consider,
    continue, correct, cover, craft, create, decide, decrease, define, describe, detect, determine, develop, disable,
    discuss, display, do, double check, draw, edit, elaborate, eliminate, enable, enhance, ensure, enter, expand, explore,
    extend, fetch, figure out, fill, find, finish, follow, generate, get, give, go, handle, have a look, help, hide,
    highlight, identify, ignore, improve, include, increase, insert, inspect, integrate, introduce, invite, keep,
    leave, let, look, lower, make, modify, navigate, omit, organise, organize, perform, pick, polish, populate,
    prepare, prevent, proceed, produce, proofread, propose, provide, pull, put, raise, read, recommend, redo, reduce,
    reformat, regenerate, remind, remove, reorder, repeat, rephrase, replace, rerun, resize, restore, retrieve, retry,
    reword, rewrite, run, save, say, see, select, shorten, show, skip, solve, specify, start, stop, submit, suggest,
    summarise, summarize, take, teach, tell, think, try, turn, tweak, undo, update, use, validate, verify, walk,
    work out, write, commit, revise, resolve, parse, compose, mention, hit, act as, retain, preserve, exclude, wrap
  # Verbs that are as often nouns: after "and" or a comma they open a clause only before an object.
  noun_verbs: >
    access, alert, answer, archive, audit, backup, benchmark, bill, block, book, break, build, cache, call, change, charge,
    chart, check, clone, close, code, comment, copy, count, credit, debit, deploy, design, document, download, draft,
    drop, dump, email, estimate, export, file, filter, fix, flag, forecast, format, forward, grant, graph, group, host,
    import, index, install, issue, label, launch, link, list, load, lock, log, mail, map, mark, merge, message, mock,
    model, monitor, name, note, open, order, outline, output, patch, pay, ping, plan, plot, point, port, post, print,
    process, profile, program, push, query, rank, rate, record, refund, release, reply, report, research, reset, return,
    review, rollback, route, scale, scan, schedule, script, search, set, setup, share, ship, sketch, slack, sort, split,
    store, stream, sum, support, switch, sync, tag, test, text, total, trace, track, transfer, trigger, upgrade, upload,
    view, wire, work, zip, average, tail, pivot, cluster, stub, package, trade, brief, update, start, stop
  joiners: [",", ";", ":", "&", "+", "-", "—", and, then, but, or, nor, plus, also, so]
  # A new clause may start at these with no punctuation before it.
  request_starts: can, could, please, pls, let's, lets, just, now
  question_words: >
    what, what's, whats, why, how, how's, where, where's, when, which, who, who's, whose, is, are, does, did, should, would,
    isn't, aren't, doesn't, didn't, shouldn't, wouldn't, can, could, will, was, were, has, am
  # After one of these, a word that could be a verb was the subject.
  finite_verbs: >
    is, are, was, were, has, have, had, isn't, aren't, wasn't, doesn't, does, didn't, won't, can't, keeps, fails, crashes,
    broke, returns, takes, seems, looks, works, hangs, throws, shows, says, should, must, needs, of, went, still
  subjects: i, we, you, they, he, she, people, i'm, i've, i'd, we're, we've, you're, it's, they're, there, there's
  determiners: a, an, the, my, our, your, their, its, his, her, this, that, these, those, all, every, each, some, any, both
  pronouns: it, them, me, us, him, em, this, that, these, those, everything, everyone, everybody, something
  particles: up, down, out, off, away, back, over, through
  prepositions: >
    about, across, after, against, among, around, as, at, before, behind, between, by, during, except, for, from, in,
    inside, into, like, of, on, onto, per, since, than, to, under, until, using, via, with, within, without
  subordinators: that, which, who, where, when, while, because, if, unless, whether, how, why, what, although, once, so
  relatives: which, who, when
  negations: not, no, never, don't, dont, doesn't, didn't, won't, can't, cannot, mustn't, shouldn't, without, nothing, nobody, none
  small_words: >
    be, been, being, do, done, doing, have, had, having, must, may, might, shall, need, want, get, got, go, going, let,
    please, pls, plz, here, there, too, very, much, more, most, bit, little, lot, only, even, still, yet, ever, real,
    ahead, myself, yourself, itself, u, s, t, sec, second, minute, moment, chance, possible, soon, kind, sort, other, same,
    thank, cheers
  # Read as themselves with a letter missing, doubled or swapped, so that a typing slip hides no danger.
  respelt: >
    delete, remove, destroy, truncate, disable, deploy, migrate, refund, production, database, backups, password,
    customer, customers, credentials
