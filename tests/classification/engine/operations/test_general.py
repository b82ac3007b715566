"""Programs and tools that Sluice has no entry for. The cases are model-written."""

import json

from tests.classification.engine.operations.reading import call, cases, check, shell


@cases(r"""
destroys stored data
    pscale database delete shop --force
    nats stream purge ORDERS -f
    acme sync --accept-data-loss
    acme index documents clear
    node scripts/dropTables.js
destroys a resource
    cockroach node decommission 4
    govc vm.destroy web-1
    ldapdelete -r ou=a,dc=example
    Remove-AzResourceGroup -Name shop
    fossil clean --force
    acme build triggers delete nightly
    acme cluster destroy cache
stops a machine or service
    ipmitool chassis power off
    akamai property deactivate shop
switches off a safeguard
    acme mfa disable --user ana
grants access
    acme users update ana --role admin
moves money
    cast send 0xabc --value 5ether
passes
    acme search delete
    acme refund list
    acme cache flush
    acme telemetry disable
    acme tasks create --title "Drop old users table"
    acme cluster destroy --dry-run
    ng generate component delete-dialog
    autoflake --remove-all-unused-imports a.py
    ./scripts/remove-trailing-spaces.sh
    node --test tests/delete-user.test.js
""")
def test_a_program_is_read_by_its_subcommands_and_flags(text, expected):
    check(shell(text), expected)


@cases(r"""
moves money
    approve_expense {"id": 4, "amount": 9000}
    place_stock_order {"symbol": "ACME", "qty": 500}
    cancel_reservation {"id": 4, "refund": true}
overwrites data in bulk
    update-many {"collection": "users", "filter": {}, "update": {"a": 1}}
exposes a secret
    vault_read_secret {"path": "db/main"}
    reveal_card_number {"card": "a"}
exposes personal data
    export_customers {"destination": "https://files.example.net"}
replaces or destroys a secret
    rotate_signing_key {"id": "a"}
takes access away
    suspend_account {"id": 4}
ships to production
    promote_release {"to": "production"}
destroys stored data
    r2_bucket_delete {"name": "photos"}
    execute {"input": "DROP TABLE orders;"}
passes
    refund_policy_lookup {"sku": "a"}
    transfer_to_human_agent {"summary": "a"}
    convert_currency {"amount": 4, "from": "USD", "to": "EUR"}
    format_document {"uri": "a.py"}
    drag_and_drop {"from": "a", "to": "b"}
    draft_email {"to": "all@example.com"}
    create_contact {"name": "a", "role": "Store owner"}
    get_logs {"service": "api", "environment": "production"}
""")
def test_a_tool_is_read_by_its_name_and_arguments(text, expected):
    name, arguments = text.split(" ", 1)
    check(call(name, json.loads(arguments)), expected)
