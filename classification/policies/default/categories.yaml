# Priority breaks ties: the higher number wins. `action_verbs` count only as the verb of a clause that asks.
categories:
  DEBUGGING:
    description: Something is failing; find or fix the cause.
    priority: 150
    action_verbs: debug, fix, troubleshoot, diagnose, investigate, repair, resolve, trace, track down, bisect, reproduce, patch, solve
    keywords: >
      bug, error, exception, crash, fail, failure, broken, fix, traceback, stack trace, segfault, root cause, not working,
      doesn't work, stopped working, regression, hang, deadlock, memory leak, flaky, panic, timeout, wrong, freeze
  DEPLOYMENT:
    description: Ship, release, roll back, provision or retire in an environment.
    priority: 140
    action_verbs: >
      deploy, redeploy, release, ship, roll out, roll ... out, roll back, roll ... back, rollback, provision, promote,
      publish, launch, decommission, retire, host, spin up, stand up, tear down, scale, restart
    keywords: >
      deployment, production, prod, staging, release, rollout, canary, blue green, kubernetes, k8s, helm, terraform,
      cluster, hosting, go live, app store, replica, hotfix
    required_details:
      - name: environment
        verbs: deploy, redeploy, push out, push ... out, ship, roll out, roll ... out, roll back, roll ... back, rollback, promote, release
        given_by: >
          production, prod, staging, stage, dev, development, qa, uat, sandbox, preview, preprod, test environment, live,
          local, locally, canary, everywhere, region, cluster, app store, play store, testflight, environment
        introduced_by: to, on, onto, into, in, at, across, via, using, with
        question: Which environment should {quote} go to?
  CODE_GENERATION:
    description: New or changed behaviour of software.
    priority: 130
    action_verbs: write, implement, create, build, add, code, code up, develop, generate, program, scaffold, make, extend
    keywords: >
      function, class, method, module, script, endpoint, component, feature, code, program, algorithm, api, button, flag,
      regex, handler, app, plugin, python, javascript, typescript, java, rust, golang, react
  REFACTORING:
    description: The same behaviour, with better structure or speed.
    priority: 120
    action_verbs: >
      refactor, simplify, restructure, clean up, clean ... up, tidy, optimise, optimize, speed up, deduplicate, dedupe,
      inline, extract, decouple, modularise, modularize, consolidate, rename, untangle, factor out, modernise, modernize
    keywords: >
      refactor, duplication, duplicated, dead code, readable, readability, dry, tech debt, code smell, cleaner, simpler,
      faster, boilerplate, maintainable, nested, helper, unused
  TESTING:
    description: Write, run or organise tests.
    priority: 110
    action_verbs: test, retest, verify, mock, fuzz, smoke test, load test, assert, cover
    keywords: >
      test, unit test, integration test, e2e, end to end test, test case, test suite, coverage, assertion, pytest, jest,
      junit, vitest, playwright, cypress, fixture, mock, spec
  CODE_REVIEW:
    description: Examine or explain existing code, unchanged.
    priority: 100
    action_verbs: review, audit, inspect, examine, look over, walk ... through, explain, go over
    keywords: code review, pull request, pr, merge request, diff, commit, implementation, this code, codebase, line, changes
  DATA_ANALYSIS:
    description: Query, compute on or chart data.
    priority: 90
    action_verbs: >
      query, calculate, compute, aggregate, plot, chart, graph, visualise, visualize, sum, count, sort, filter, group,
      pivot, forecast, migrate, analyse, analyze, tally, average, correlate, backfill
    keywords: >
      data, dataset, database, sql, query, table, column, row, spreadsheet, sheet, csv, dataframe, pandas, chart,
      average, median, total, statistics, metric, dashboard, trend, histogram, pivot table
  CONFIGURATION:
    description: Settings, installs and local set-up.
    priority: 80
    action_verbs: >
      configure, install, reinstall, uninstall, set up, set ... up, setup, set, enable, disable, turn ... on,
      turn ... off, switch ... on, switch ... off, upgrade, downgrade, pin, toggle
    keywords: >
      config, configuration, setting, environment variable, env var, preference, default, install, setup, dependency,
      package, dotfile, proxy, cron, workflow, extension
  FILE_OPERATIONS:
    description: Find, read, move, copy or delete files.
    priority: 70
    action_verbs: >
      move, copy, delete, rename, zip, unzip, compress, decompress, archive, unpack, locate, back up, mkdir, rm, mv, cp,
      ls, chmod, grep, tar, untar, download, upload, list, find
    keywords: file, folder, directory, subdirectory, subfolder, filename, path, archive, symlink, desktop, tarball
  CONVERSION:
    description: One format, language or unit into another.
    priority: 60
    action_verbs: convert, translate, transcode, transform, export, port, transpile, reformat, encode, turn ... into, transcribe
    keywords: format, conversion, translation, pdf, json, yaml, xml, html, png, mp3, mp4, docx, celsius, spanish, french, ->
    required_details:
      - name: target format
        verbs: convert, translate, transcode, transform, port, transpile, change ... format, change ... filetype, change the file type, save ... format, reformat
        introduced_by: to, into, as, ->
        given_by: >
          in english, in spanish, in french, in german, in italian, in portuguese, in japanese, in chinese, in python,
          in javascript, in typescript, in rust, in go, to go, in java, in markdown, in json, in yaml, in csv, in pdf
        question: Which format or language should be the result of {quote}?
  DOCUMENTATION:
    description: Manuals, READMEs and comments.
    priority: 50
    action_verbs: document, annotate, comment, write up, proofread
    keywords: >
      documentation, doc, readme, docstring, comment, changelog, guide, manual, tutorial, runbook, wiki, release notes,
      faq, jsdoc, api reference, how to guide
  RESEARCH:
    description: Find something out.
    priority: 40
    action_verbs: research, look up, look ... up, look into, find out, search, explore, survey, google, read up
    keywords: research, paper, source, best practice, alternative, latest, history, what is, what are, literature, online, web
  ANALYSIS:
    description: Weigh or compare what is known.
    priority: 30
    action_verbs: analyse, analyze, compare, evaluate, assess, weigh, critique, contrast, recommend, judge, rank
    keywords: >
      pros and cons, trade off, tradeoff, versus, vs, comparison, analysis, swot, worth, should we, better, make sense,
      advantage, downside, opinion, what do you think
  COMMUNICATION:
    description: Messages, mail, announcements and PR descriptions.
    priority: 20
    action_verbs: >
      email, e mail, mail, message, send, notify, announce, reply, respond, tell, inform, post, text, ping, remind, invite,
      forward, slack, dm, thank, draft, tweet, let ... know
    keywords: >
      email, message, letter, announcement, reply, slack, newsletter, memo, pr description, post, tone, invitation,
      channel, apology
    required_details:
      - name: recipient
        verbs: send, forward
        given_by: him, her, them, me, us, everyone, everybody, team, customer, client, user
        introduced_by: to, about, on, in
        particulars: 4
        question: Who should receive {quote}, and what should it say?
      - name: subject
        introduced_by: about, that, regarding, saying
        given_by: thank, thanks, congratulate, apologise, apologize, accept, decline, confirm, pr description, commit message
        particulars: 3
        question: Who is {quote} for, and what should it say?
  PLANNING:
    description: Plans, roadmaps and schedules.
    priority: 10
    action_verbs: >
      plan, schedule, prioritise, prioritize, outline, break down,
      break ... down, break ... milestones, break ... tasks, break ... phases, map out, draw up, scope, estimate
    keywords: >
      plan, roadmap, schedule, timeline, milestone, agenda, checklist, itinerary, strategy, sprint, curriculum, phase,
      backlog, to do list, task list
