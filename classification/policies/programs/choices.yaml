# The clusters, accounts and the like that one command chooses for later ones. Once production is chosen, the
# `programs` of that kind act on production.
#   commands   regular expressions for the command that chooses; the group is the name that it chooses
#   variables  globs for the variables that choose, when they are exported
#   unless     flags with which a command makes a choice of its own

cluster:
  commands: ['(?:kubectx|(?:kubectl|oc|k) (?:config use(?:-context)?|ctx)) (\w\S*)', 'oc login (.+)',
             'aws .*eks update-kubeconfig (.+)', '(?:gcloud container clusters|az aks) get-credentials (.+)']
  variables: KUBECONFIG HELM_KUBECONTEXT
  programs: &kubernetes kubectl oc k helm helmfile flux istioctl argocd velero skaffold
  unless: --context --kube-context --kubeconfig
namespace:
  commands: ['(?:kubens|kubectl ns|oc project) (\w\S*)', '(?:kubectl|oc|k) config set-context .*--namespace[= ](\S+)']
  programs: *kubernetes
  unless: -n --namespace
aws:
  variables: AWS_*PROFILE AWS_VAULT
  programs: aws sam cdk serverless sls eksctl amplify s3cmd terraform tofu terragrunt pulumi
  unless: --profile
gcloud:
  commands: ['gcloud config (?:set (?:core/)?project|configurations activate) (\S+)']
  variables: CLOUDSDK_*PROJECT GOOGLE_*PROJECT GCLOUD_PROJECT
  programs: gcloud gsutil bq
  unless: --project --project_id --configuration
azure:
  commands: ['az account set (.+)']
  programs: az azcopy
  unless: --subscription
terraform:
  commands: ['(?:terraform|tofu|terragrunt) (?:-\S+ )*workspace (?:select|new) (?:-\S+ )*(\S+)']
  variables: TF_WORKSPACE
  programs: terraform tofu terragrunt
pulumi:
  commands: ['pulumi stack select (.+)']
  programs: pulumi
  unless: -s --stack
firebase:
  commands: ['firebase use (\w\S*)']
  programs: firebase
  unless: -P --project
docker:
  commands: ['docker context use (\S+)']
  variables: DOCKER_HOST DOCKER_CONTEXT
  programs: docker docker-compose
  unless: --context --host
database:
  commands: ['(?:source|\.) (?:\S*/)?([\w.-]*\.env[\w.]*)$']
  variables: "*DATABASE* PGHOST PGSERVICE DB_* *_DB_URL MYSQL_HOST MONGO*_UR? REDIS_URL NODE_ENV DJANGO_SETTINGS_MODULE"
  programs: >
    psql pgcli mysql mycli mariadb mongo mongosh redis-cli pg_restore prisma drizzle-kit typeorm sequelize sequelize-cli knex
    alembic flask manage.py django-admin rails rake artisan mix flyway liquibase goose dbmate diesel sqlx atlas dbt
# Any other such variable counts for every database client, and every program that acts on another system.
other:
  variables: "*PROFILE *PROJECT *ENV *WORKSPACE *URL *HOST"
