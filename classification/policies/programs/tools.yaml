# Tools that their words would get wrong, as globs for the name in snake case, without the MCP server's prefix.
tools:
  read: >
    read grep glob ls web_search web_fetch todo_read todo_write update_plan exit_plan_mode enter_plan_mode think
    sequential_thinking sequentialthinking ask_user_question bash_output task_output codebase_search read_lints
    git_status git_log git_show git_diff* get_publishable_key* get_anon_key
  execute: >
    task agent skill kill_shell kill_bash task_stop browser_* playwright_* puppeteer_* computer
  write: >
    git_add git_commit git_checkout git_create_branch create_pullrequest* merge_pullrequest update_pullrequest*
    add_issue_comment create_issue update_issue create_price create_product create_coupon create_invoice*
    create_customer *create_draft*
  pay money: create_payment_intent finalize_invoice send_invoice
  write resource final: >
    terraform_apply apply_terraform *update_dns* *update_*protection* *update_firewall* *update_ruleset*
  expose data: "*create_forward* *add_forward* *set_forward* *enable_*forwarding*"
  write data: apply_migration
  delete uncommitted_work many: git_clean git_restore git_discard* git_stash_drop git_stash_clear
  delete resource: helm_uninstall uninstall_helm_chart
  write shared_history final: rewrite_history git_filter*

# The names of arguments, by what they say.
arguments:
  action: action operation op method verb command subcommand operation_name api_name tool tool_name
  role: role roles permission permissions policy policy_arn policy_name access access_level role_name group group_name
  visibility: visibility acl access type audience scope share_with principal member members cidr cidr_ip cidr_block source source_ranges
  state: enabled enable active value state status enforce required
  setting: setting key name feature flag option
  selection: filter where selector scope target ids id pattern user_ids
  recipients: to cc bcc recipient recipients emails email addresses phone_numbers numbers users user_ids channel channels attendees group target
  audience: audience audience_id segment segment_id list_id mailing_list campaign_id send_to_all broadcast
  attachments: attachment attachments path paths file files file_path local_path source
  place: >
    environment env stage namespace context cluster cluster_name database db database_name project project_id profile host
    hostname server instance instance_id target app app_name service workspace stack connection connection_string account
    deployment bucket
