# Only the clauses that ask are read, so pasted context adds nothing.
complexity:
  # How long work of this kind takes, on the 0-100 scale. From 80 it also counts as an operation of its own.
  effort:
    30: >
      endpoint, component, feature, script, report, guide, tutorial, dashboard, pipeline, test suite, integration test,
      research, roadmap, plan, compare, review, analyse, analyze, configure, set up
    50: >
      debug, diagnose, troubleshoot, investigate, root cause, refactor, deploy, provision, integrate, optimise, optimize,
      upgrade, memory leak, race condition, deadlock, application, app, service, strategy, forecast, port
    85: >
      migrate, migration, rearchitect, re architect, redesign, overhaul, from scratch, platform, monolith, microservices,
      distributed, multi region, multi tenant, entire codebase, whole codebase, entire system, every service, all services,
      zero downtime, company wide, compiler, operating system
  # Other systems that the work leans on. Each counts once.
  systems:
    identity: authentication, auth, login, sso, oauth, permission
    payments: payment, billing, checkout, stripe, invoicing
    data: database, db, data, schema, postgres, mysql, warehouse
    services: service, api, microservice, backend, webhook, gateway
    operations: production, prod, staging, cluster, kubernetes, aws, gcp, azure, terraform, ci, region
    interface: frontend, ui, mobile, ios, android, website
    messaging: queue, kafka, notification, event bus
    search: search index, elasticsearch, cache, redis
    observability: monitoring, alerting, analytics, tracing
