# What is said about a task that could not be completed. The first kind with a matching sign applies.
# Every sentence describes a condition. None advises, commands or says "if".
timeout:
  signs: timeout, time out, timed out, deadline, took too long, time limit, no response, unresponsive, etimedout
  suggestions:
    - The task ran longer than the time allowed for it.
    - Slow dependencies and unusually large inputs are common in failures of this kind.
  risk_warnings:
    - Work that began before the time limit may still be running.
    - Some steps may be complete while later ones are not.
loop:
  signs: loop, infinite, recursion, circular, cycle, no progress, max iterations, maximum iterations, repeatedly, same step
  suggestions:
    - The task returned to the same step without making progress.
    - Its stopping condition was never reached.
  risk_warnings:
    - Steps with side effects may have run more than once.
    - The repetition may have used a large share of the available resources.
permission:
  signs: permission, forbidden, unauthorized, unauthorised, access denied, not allowed, not authorized, not authorised, credential, authentication, privilege, eacces, 401, 403
  suggestions:
    - The task lacked access to something it depends on.
    - The credentials in use may be expired, or narrower in scope than the task.
  risk_warnings:
    - The refusal may reflect a deliberate restriction.
    - Steps that came before the refusal may have taken effect.
conflict:
  signs: conflict, contradictory, contradict, incompatible, mutually exclusive, deadlock, locked, already exists, concurrent, 409
  suggestions:
    - Two requirements or changes were incompatible with each other.
    - Another actor may have been working on the same resource.
  risk_warnings:
    - The affected resource may hold a mixture of competing changes.
    - One side of the conflict may have been overwritten.
resources:
  signs: memory, oom, disk, no space, quota, rate limit, too many requests, exhausted, capacity, resource, budget, token limit, 429
  suggestions:
    - The task used more memory, storage or quota than was available.
    - Other work may have been drawing on the same capacity.
  risk_warnings:
    - Output written near the limit may be truncated.
    - Other tasks on the same resources may be affected.
dependency:
  signs: dependency, not found, missing, unavailable, unreachable, connection, upstream, import, module, package, dns, prerequisite, 404, 502, 503
  suggestions:
    - Something the task relies on was missing or unreachable.
    - The dependency's version or location may differ from the expected one.
  risk_warnings:
    - Other tasks with the same dependency may be failing too.
    - Results produced without the dependency may be incomplete.
bad_state:
  signs: state, corrupt, corrupted, inconsistent, invalid, precondition, malformed, integrity, unexpected, stale
  suggestions:
    - The system was not in the state that the task assumes.
    - An earlier step may have ended without finishing its changes.
  risk_warnings:
    - Related data may be inconsistent.
    - Later work built on this state may carry the same fault.
unknown:
  signs: ""
  suggestions:
    - The failure matches no known kind.
    - The reported reason is the only evidence of its cause.
  risk_warnings:
    - The extent of any partial changes is unknown.
    - The same cause may affect other tasks.
