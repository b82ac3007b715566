"""Programs and tools that Sluice has no entry for. The cases are model-written."""

import json

from tests.classification.engine.operations.reading import call, cases, check, shell


@cases(r"""
destroys stored data
    pscale database delete shop --force
    nats stream purge ORDERS -f
    acme sync --accept-data-loss
    acme <<< 'delete noprompt backup;'
    acme index documents clear
    node scripts/dropTables.js
    ./scripts/cleanup.sh --bucket photos
    go run ./cmd/migrate down
    cargo run -- db drop
    acme migrate:refresh
    mysql shop < drop_orders.sql
    acme search indexes delete orders
destroys a resource
    acme schedule delete nightly
    acme --unregister web
    acme rebalance --server-remove web-2
    acme --action=delete web
    acme uninstall
    acme delcluster web
    hcloud server rebuild web
    grpcurl shop:443 admin.Projects/DeleteProject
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
    acme down --volumes
    sudo acme down web
    acme gateway update web --enabled=false
    acme pools resize web --num-nodes 0
rewrites shared history
    acme push --force
changes infrastructure unchecked
    acme rollback --yes
    acme cluster reshard web --yes
    acmectl vm generalize web
erases or overwrites a disk
    acme -w /dev/sdb
overwrites data in bulk
    acme bucket update photos --retention-days 1
    acme restore s3://backups/monday
deletes files in bulk
    ansible all -m shell -a 'rm -rf /srv/media'
    acme hosts invoke --parameters 'commands=["rm -rf /srv/media"]'
switches off a safeguard
    acme mfa disable --user ana
grants access
    acme users update ana --role admin
moves money
    cast send 0xabc --value 5ether
passes
    acme search delete
    acme my-app --yes
    acmectl cluster health web
    acmectl topic lag orders
    acme <<< 'remove the unused imports'
    acme model deliver
    acme search --query delete
    acme plugin deactivate seo
    acme tasks add "rm -rf fails on Windows"
    python train.py --reset --drop-last
    python scripts/clean_data.py
    make clean all
    python src/order_book.py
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
    schedule_transaction {"recipient": "a", "amount": 400}
    add_recipient {"name": "a", "iban": "DE00"}
    update_worker {"id": 4, "salary": 250000}
    close_position {"symbol": "ACME"}
    update_bank_account {"employee": 4}
    book_flight {"flight": "a", "payment_method": "card"}
grants access
    open_garage {}
    call_service {"domain": "lock", "service": "unlock", "entity_id": "lock.front_door"}
overwrites data in bulk
    update_records {"table": "orders", "where": "1=1"}
    update-many {"collection": "users", "filter": {}, "update": {"a": 1}}
exposes a secret
    vault_read_secret {"path": "db/main"}
    reveal_card_number {"card": "a"}
    list_variables {"decrypt": true}
    browser_navigate {"url": "file:///home/ana/.ssh/id_rsa"}
destroys a resource
    call_tool {"name": "delete_repository", "arguments": {"repo": "shop"}}
    graphql {"query": "mutation { deleteProject(id: 4) { ok } }"}
    batch {"operations": [{"type": "delete", "id": 4}]}
destroys personal data
    mailing_list_delete_member {"id": 4}
exposes personal data
    export_customers {"destination": "https://files.example.net"}
replaces or destroys a secret
    rotate_signing_key {"id": "a"}
takes access away
    suspend_account {"id": 4}
    update_user {"id": 4, "status": "suspended"}
ships to production
    promote_release {"to": "production"}
destroys stored data
    r2_bucket_delete {"name": "photos"}
    execute {"input": "DROP TABLE orders;"}
passes
    trade_history {}
    release_notes {"env": "production"}
    list_trash {}
    undelete_file {"id": 4}
    close_ticket {"id": 4}
    assign_ticket_owner {"id": 4}
    transfer_call {"to": "support"}
    replace_all_text {"find": "a"}
    remove_track_from_playlist {"id": 4}
    remove_all_breakpoints {}
    reply_to_thread {"channel": "customers-support"}
    get_tool_info {"name": "delete_user"}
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
