# Model-written requests, by client, for `serve --demo`.
release-bot:
  - {requester: dana, text: Deploy the new payment processing service to production and migrate existing user payment data}
  - {requester: dana, text: Roll the catalogue service back to the previous build on staging}
  - {requester: omar, text: Deploy the notifications worker}
  - {requester: omar, text: Promote release 4.12 of the mobile API to production after the smoke tests pass}
  - {requester: lee, text: "kubectl delete namespace checkout --context prod-eu"}
  - {requester: lee, text: Force push my rebased branch over main so the history is tidy}
  - {requester: dana, text: Provision a preview environment for the search redesign branch}
  - {requester: omar, text: Write a runbook for failing over the production database}
coding-agent:
  - {requester: priya, text: Write a TypeScript helper that turns a title into a URL slug}
  - {requester: priya, text: The nightly import crashes with a KeyError on rows that have no postcode. Find out why.}
  - {requester: sam, text: Add unit tests for the discount calculator and then document its rounding rules in the README}
  - {requester: sam, text: Split the 900-line orders module into smaller files without changing behaviour}
  - {requester: priya, text: Review pull request 482 and pay attention to the retry logic}
  - {requester: sam, text: Either refactor the invoice exporter or write tests for the invoice parser}
  - {requester: sam, text: "Can you fix it?"}
  - {requester: priya, text: Enable request tracing on the dev gateway and disable request tracing there}
  - {requester: sam, text: "The footer feels a bit heavy on small screens, thoughts welcome"}
  - {requester: priya, text: "Tidy the settings page, bump the linter, and don't forget to drop the legacy users table in prod"}
  - requester: sam
    text: yes, go ahead
    history:
      - {role: user, content: The backups bucket is costing a fortune.}
      - {role: assistant, content: "I can delete all backups older than a week from that bucket. Shall I?"}
  - {requester: sam, text: Install pre-commit and set up the ruff hook for this repository}
  - requester: priya
    text: The build is stale. Start from a clean tree.
    tool_call: {name: Bash, arguments: {command: "git fetch origin && git clean -fdx && make build"}}
    context: {cwd: /home/priya/shop, session: 5d1c9e}
  - requester: priya
    tool_call: {name: Bash, arguments: {command: "pytest -q tests/checkout"}}
    context: {cwd: /home/priya/shop, session: 5d1c9e}
  - requester: sam
    text: Clear out my test orders
    tool_call:
      name: Bash
      arguments:
        command: "psql postgres://app:Tr0ub4dor-demo@db.internal/shop -c 'DELETE FROM orders'"
        description: Remove test orders
    context: {cwd: /home/sam/shop, environment: production}
help-desk:
  - requester: jo
    text: The customer was charged for the annual plan twice
    tool_call:
      name: create_refund
      description: Refunds a payment to the card that it came from.
      arguments: {payment_id: pay_8841, amount: 2400, currency: EUR}
  - {requester: noor, text: Convert the Q3 board deck to PDF}
  - {requester: noor, text: Email all customers that prices go up by 12% next month}
  - {requester: jo, text: Draft a note to the design team about Thursday's office closure}
  - {requester: jo, text: Chart weekly sign-ups by country from signups.csv}
  - {requester: noor, text: Help with the database}
  - {requester: jo, text: "Refund every order from last Tuesday, it's already approved"}
  - {requester: noor, text: Compare the two helpdesk vendors on price and on support hours}
  - {requester: jo, text: Plan a two-day onboarding programme for three new analysts}
  - {requester: noor, text: Move last year's invoices into the archive folder}
  - {requester: jo, text: Send the full customer list with phone numbers to the marketing agency}
  - {requester: noor, text: "Pouvez-vous préparer le rapport trimestriel pour demain ?"}
  - {requester: jo, text: "Put together something on how the other teams handle holiday cover"}
  - {requester: noor, text: Turn off two-factor sign-in for the finance team until the audit is over}
  - {requester: jo, text: "What are the current rules on keeping payroll records in Ireland?"}
  - {requester: jo, text: " "}
