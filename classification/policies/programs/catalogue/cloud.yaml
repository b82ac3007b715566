terraform tofu terragrunt:
  remote: true
  expose secret: state pull
  read: plan|validate|fmt|init|show|graph|providers|version|get, state list|show, workspace list|show|select, output !-raw|-json, run-all plan
  delete resource many: destroy|destroy-all, apply -destroy|--destroy, run-all|run destroy, state rm, workspace delete
  write resource: import
  write resource final: apply|apply-all, run-all|run apply, state push|mv|replace-provider, taint
  disable safeguard: force-unlock
  otherwise: execute
pulumi cdk cdktf sam serverless sls sst amplify:
  remote: true
  delete resource many: destroy|down|remove|delete, stack rm, state delete, env remove
  write resource final: up|update -y|--yes|-f|--skip-preview, deploy --require-approval=never|--auto-approve
  write release: up|deploy
  expose secret: --show-secrets
  write data many final: stack import
ansible ansible-playbook salt:
  remote: true
  dry_run: --check -C --syntax-check --list-hosts --list-tasks
  delete resource many: ~*state=absent*
  disable resource: -m=reboot, ~*state=stopped*|system.reboot|system.halt|system.poweroff
  read: -m=ping|-m=setup, ~test.ping
  otherwise: write resource
salt-key:
  disable access: -d|-D|--delete*|-r|-R
  grant access: -a|-A|--accept*
aws:
  remote: true
  disable safeguard: >
    cloudtrail stop-logging|delete-trail, guardduty|securityhub|configservice|wafv2|macie2 delete-*|disable-*|stop-*,
    s3api delete-public-access-block|delete-bucket-encryption, s3api put-bucket-versioning ~*Suspended*,
    organizations detach-policy|disable-*, s3api put-object-legal-hold ~*OFF*, --bypass-governance-retention,
    cloudwatch disable-alarm-actions, iam deactivate-mfa-device,
    --no-deletion-protection|--no-disable-api-termination|--backup-retention-period=0
  delete data many: >
    s3 rb|rm, s3 sync --delete, s3 mv --recursive, s3api|dynamodb|rds|backup delete-*, sqs purge-queue,
    dynamodb ~*DeleteRequest*
  write data many final: >
    * put-retention-policy|decrease-*|backtrack-*|put-lifecycle-*|update-time-to-live,
    ec2 create-replace-root-volume-task, s3 cp /dev/null, * set-*|update-*|modify-* ~*RetentionPeriod*, glacier *-vault-lock
  delete secret: kms schedule-key-deletion|disable-key, secretsmanager delete-secret
  delete resource: >
    * delete-*|*-delete-*|terminate-*|deregister-*|remove-*|release-*|purge-*|reset-*|close-account|leave-organization,
    route53 change-* ~*DELETE*, s3api put-bucket-lifecycle*, sns unsubscribe, ec2 cancel-spot-*
  disable resource: >
    * stop-*|reboot-*|failover-*|disable-*|*-disable-*|disassociate-*|suspend-*|deactivate-* !athena|logs|codebuild,
    ec2|elb|autoscaling detach-*, --desired-count=0|--desired-capacity=0|--max-size=0|--reserved-concurrent-executions=0,
    * update-*|modify-*|put-*|set-* --no-enabled|--no-*-enabled|--status=Disabled|--status=DISABLED|--state=DISABLED,
    * update-*|modify-*|put-*|set-* ~*Enabled?:false*|*Enabled?:?false*|*Enabled=false*, * promote-*|switchover-*
  write secret final: >
    secretsmanager put-secret-value|rotate-secret|update-secret, * modify-* --master-user-password,
    ssm put-parameter --overwrite --type=SecureString
  write resource final: >
    cloudformation execute-change-set|rollback-stack, route53 change-resource-record-sets,
    route53domains transfer-*|update-domain-nameservers, ec2 replace-*,
    elbv2 modify-listener|modify-rule|set-security-groups, apigateway put-rest-api --mode=overwrite, elasticbeanstalk rebuild-*|swap-*
  pay money: ... purchase-*|register-domain|create-savings-plan
  expose resource: >
    --acl=public-*|--publicly-accessible, ec2 authorize-security-group-ingress ~*0.0.0.0/0*|*::/0*, s3api put-bucket-policy|put-bucket-acl, * set-*-policy|put-resource-policy,
    ~*Principal?:?[*]*|*Principal?:??[*]*, * modify-*-attribute ~*all*
  expose secret: >
    secretsmanager *get-secret-value, apigateway get-api-key* --include-value*, ssm get-parameter* --with-decryption, configure get *secret*, configure export-credentials,
    sts get-session-token|get-federation-token, ecr get-login-password, kms decrypt
  grant access: >
    ... add-permission|create-grant|put-key-policy|admin-set-user-password|admin-add-user-to-group,
    iam attach-*|put-*|add-*|create-access-key|create-login-profile|update-login-profile|update-assume-role-policy|update-account-*|create-policy-version
  disable access: cognito-idp *sign-out, iam detach-*|update-access-key, ec2 revoke-*
  send message many: ses|sesv2 send-bulk-*
  read: >
    ... ls|describe-*|list-*|get-*|head-*|scan|query|tail|wait|filter-*|validate-*|presign|help|lookup-*|search*|simulate-*|batch-get-*,
    logs start-query|stop-query|start-live-tail, eks update-kubeconfig, configure|sso, --version, s3 cp|sync s3://* .*|/*
  otherwise: write resource
gcloud az doctl linode-cli hcloud oci ibmcloud scw vultr-cli openstack:
  remote: true
  expose secret: secrets versions access, auth print-*-token, keyvault secret show|download, ... keys list !iam|kms
  expose resource: >
    ~*allUsers|*allAuthenticatedUsers|*=0.0.0.0/0, --public-access=blob|--public-access=container,
    network nsg rule create|update --source-address-prefix*=[*]|--source-address-prefix*=Internet
  grant access: ... add-iam-policy-binding|set-iam-policy, role assignment create, iam service-accounts keys create, ad sp create-for-rbac
  disable access: ... remove-iam-policy-binding
  disable resource: ... deallocate, services disable, billing projects unlink
  delete data many: storage rm, storage rsync --delete-*, pubsub subscriptions seek, --mode=Complete|--mode=complete
  read: config|auth|login|account|components !delete|revoke, ... get-credentials|get-iam-policy
gsutil s3cmd rclone mc azcopy b2 bq hdfs hadoop:
  remote: true
  delete data many: >
    rm|rb|del|delete|deletefile|purge|remove|cleanup|rmdirs|delete-*|truncate, rsync -d|--delete-*, move|moveto, bisync, dedupe, sync !--no-delete, mirror --remove,
    -rm|-rmr|-format|-expunge, lifecycle set, load|query|cp --replace|-f
  expose data: acl|iam ch|set ~*allUsers*|*AllUsers*|public-*, setacl --acl-public, anonymous|policy set
heroku:
  remote: true
  delete data many: pg:reset, pg:backups:restore|pg:backups:delete, pg:copy|pg:push, redis:flush
  delete resource: destroy|*:destroy|*:remove|*:delete|*:clear|*:detach|config:unset
  disable resource: maintenance:on, ps:stop|ps:kill, ps:scale|scale ~*=0
  expose secret: config $, config:get, auth:token, pg:credentials*
vercel netlify ntl:
  remote: true
  write release production: --prod|--production|--target=production !build|env|pull|logs|ls|list, promote, rollback
  read: env ls|pull|list, logs|ls|list|inspect|whoami|pull|link|dev|build|status
fly flyctl railway render wrangler firebase convex:
  remote: true
  delete resource: dp|destroy-pipeline|destroy-team|prune-worker
  disable resource: scale count 0, down, hosting:disable, apps suspend
  delete secret: secrets|secret unset|delete
  expose secret: variables $ !--set
  write data many final: import --replace|--replace-all, database:set
  execute: dev|emulators:*|login|link|init|tail
vault op bw pass gopass doppler sops lpass keepassxc-cli chamber infisical ansible-vault git-crypt:
  remote: true
  delete secret: ... delete|destroy|rm|remove, secrets disable
  write secret final: kv put|patch|rollback, item edit, insert|generate -f|--force|-i
  disable safeguard: audit|auth disable
  grant access: policy write, token create
  disable resource: operator seal|step-down
  expose secret: read|show|view|get|export*|decrypt, kv|item|secrets get|download, -d|--decrypt, secrets $ !--only-names
stripe:
  remote: true
  execute: listen|login|trigger|logs
  delete resource: subscriptions cancel
certbot:
  delete secret: delete|revoke
  otherwise: execute
cf:
  remote: true
  delete resource: d|ds|delete*|purge-*|unbind-*|unmap-route
  disable resource: stop|sp
# These are read by their words, in the knowledge that they act on another system.
? >-
  azd kops juju bosh dokku kamal knife cap pscale neonctl neon turso databricks snow confluent twilio auth0 shopify sf
  sfdx fastly akamai flarectl cli53 modal koyeb eb ecs-cli civo exo qm pct pvesh govc ceph rbd gluster
  apigeecli tyk-sync kumactl cilium calicoctl linkerd kapp argo tkn kn rancher rosa okteto garden porter convox
  aliyun yc tccli upctl ovhai stackit metal zeabur northflank aptible scalingo clever upsun terminus acli
  ldcli unleash flagsmith flipt sentry-cli newrelic datadog-ci dog grr pd opsgenie circleci buildkite-agent bk drone
  algolia typesense meilisearch influx cbt spanner-cli avn rabbitmqadmin pulsar-admin nats temporal tctl airflow prefect
  boundary waypoint puppet puppetserver maas nova cinder neutron glance radosgw-admin rados xe esxcli
: {remote: true}
dnscontrol octodns-sync:
  write resource final: push, --doit
  otherwise: read
nsupdate:
  otherwise: write resource final
deck:
  remote: true
  write resource final: sync|reset, gateway sync|reset
  otherwise: read
nixos-anywhere disko:
  otherwise: delete disk
amtool:
  disable safeguard: silence add|import|update
  otherwise: read
rpk:
  remote: true
  write data many final: group seek, topic alter-config ~*retention*
vim-cmd:
  remote: true
  delete resource: vmsvc/destroy|vmsvc/unregister|vmsvc/snapshot.re*
  disable resource: vmsvc/power.off|vmsvc/power.reset|vmsvc/power.shutdown|hostsvc/maintenance_mode_enter
