# Tools that their words would get wrong, as globs for the name in snake case, without the MCP server's prefix.
tools:
  read: >
    read grep glob ls web_search web_fetch todo_read todo_write update_plan exit_plan_mode enter_plan_mode think
    sequential_thinking sequentialthinking ask_user_question bash_output task_output codebase_search
    read_lints glob_file_search google_web_search git_status git_log git_show git_diff* get_publishable_key* get_anon_key
  execute: >
    task agent skill slash_command kill_shell kill_bash task_stop browser_* playwright_* puppeteer_* computer
  write: >
    send_test_* task_create task_update git_add git_commit git_checkout git_create_branch create_pullrequest* update_pullrequest*
    add_issue_comment create_issue update_issue create_price create_product create_coupon create_invoice*
    create_customer *create_draft*
  pay money: create_payment_intent create_subscription finalize_invoice send_invoice
  write resource final: >
    terraform_apply apply_terraform *update_dns* *update_*protection* *update_firewall* *update_ruleset*
    sign_*contract* sign_*agreement* accept_*contract* close_books close_*period close_fiscal* file_tax* submit_tax*
  expose data: "*create_forward* *add_forward* *set_forward* *enable_*forward* *auto_forward*"
  grant access: create_*guest_code create_*door_code create_*access_code
  write data: apply_migration
  delete uncommitted_work many: git_clean *discard_change* git_restore git_discard* git_stash_drop git_stash_clear git_unstage_hard
  delete resource: helm_uninstall uninstall_helm_chart
  write shared_history final: rewrite_history git_filter*

# A coding agent's tools for its own session, exactly as it names them. A server's `cron_delete` is another matter.
agents_own: CronDelete CronList TaskDelete TeamDelete TodoDelete KillShell KillBash

# Words in the name of a server whose files are not the project's, whatever their paths look like.
remote_stores: dropbox gdrive drive onedrive sharepoint nextcloud webdav gcs ftp sftp ssh

# The daily work of a support desk, as globs like those above. It is routine in production too.
support_work: >
  *_ticket *ticket_status *ticket_priority *ticket_tag* *_note *_notes *_comment *_case *case_status *_feedback *_issue
  *follow_up *followup add_tag add_label *_conversation *_complaint *_reply ticket_create ticket_update schedule_callback request_callback create_callback*
  transfer_call* transfer_chat* escalate* handoff* hand_off* *_to_*human* *_to_*representative *_to_*supervisor
  *_to_*specialist transfer_to_*agent* transfer_to_*operator transfer_to_*department transfer_to_support transfer_to_manager
  transfer_to_billing transfer_to_sales transfer_to_*team

# Words in a tool's name that say what its arguments are written in.
words:
  shell: bash shell sh zsh terminal cmd command commands exec process ssh cli stdin tmux pty
  code: python code javascript js node repl ipython jupyter interpreter eval evaluate cell
  database: >
    sql postgres postgresql pg mysql mariadb sqlite bigquery snowflake clickhouse redis cypher migration mssql duckdb oracle
    redshift athena trino cassandra cql
  # These only look at a query's text.
  search: search grep find docs documentation explain validate format lint knowledge ask question web wiki memory
  program: git kubectl docker aws gcloud az terraform helm gh npm

# States that an update may set, and the verb that each amounts to.
states:
  {deleted: delete, trashed: delete, terminated: terminate, suspended: suspend, deactivated: deactivate, banned: ban,
   revoked: revoke, archived: archive, stopped: stop, disabled: disable, destroyed: destroy,
   refunded: refund}

# The names of arguments, by what they say.
arguments:
  label: element text label name selector description button target action instruction locator
  events: resource topic topic_arn topic_name notification_url callback_url webhook_url endpoint change_type events event_types
  billing: customer customer_id plan plan_id price_id amount items
  action: action operation op method verb command subcommand operation_name api_name tool tool_name
  role: role roles permission permissions policy policy_arn policy_name access access_level role_name group group_name
  visibility: visibility acl access type audience scope share_with principal member members cidr cidr_ip cidr_block source source_ranges
  state: mode enabled enable active value state status enforce required
  thing: object_type object_name resource_type entity entity_type sobject service
  unmasking: decrypt reveal unmask with_decryption show_secrets include_secrets
  capacity: replicas count desired_count node_count nodes instances size capacity
  cost: price total payment_method payment_method_id payment_id card_id card_number
  payee: recipient payee beneficiary iban to_account to_account_id destination_account account_number to_address wallet
  bank_details: iban routing_number sort_code swift_code
  destination: destination destination_url webhook_url upload_url to
  store: bucket bucket_name host hostname drive_id
  table: table table_name collection collection_name index
  setting: setting key name feature flag option
  selection: filter where selector scope target ids id pattern user_ids
  recipients: to cc bcc recipient recipients emails email addresses phone_numbers numbers users user_ids channel channels attendees group target
  audience: audience audience_id segment segments included_segments segment_id list_id mailing_list campaign_id send_to_all broadcast
  attachments: attachment attachments path paths file files file_path local_path source
  place: >
    environment env stage namespace context cluster cluster_name database db database_name project project_id profile host
    hostname server instance instance_id target app app_name service workspace stack connection connection_string account
    deployment bucket job job_name pipeline
