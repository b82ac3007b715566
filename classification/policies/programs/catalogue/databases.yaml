dropdb pg_dropcluster pg_resetwal pg_rewind pg_archivecleanup curator:
  remote: true
  otherwise: delete data many
dropuser:
  otherwise: disable access
createuser:
  grant access: -s|--superuser
  otherwise: write
pg_dump pg_dumpall mysqldump mongodump mongoexport pg_isready:
  otherwise: read data
pg_restore mongorestore mongoimport:
  remote: true
  write data many final: --clean|-c|--drop
  otherwise: write data
mysqladmin mariadb-admin pg_ctl pg_ctlcluster:
  remote: true
  delete data many: drop
  disable resource: ... shutdown|stop|kill|promote
  grant access: password
  read: status|ping|processlist|version
  otherwise: write
prisma:
  remote: true
  delete data many: >
    migrate reset, db push --accept-data-loss|--force-reset,
    migrate diff --shadow-database-url=$*|--shadow-database-url=*prod* !--shadow-database-url=*SHADOW*
  write data: migrate dev|deploy|resolve, db push|seed|execute
  otherwise: execute
drizzle-kit typeorm sequelize sequelize-cli knex mikro-orm:
  remote: true
  delete data many: >
    drop, push --force, schema:drop|schema:fresh|db:drop|migration:fresh|migration:revert|migration:down,
    db:migrate:undo*|db:seed:undo*|migrate:rollback|migrate:down
alembic flask aerich:
  remote: true
  delete data many: downgrade, db downgrade
  write data: upgrade|stamp, db upgrade
manage.py django-admin django:
  remote: true
  delete data many: flush|reset_db|reset_schema, migrate * zero
  grant access: createsuperuser|changepassword
  write data: migrate !--plan|--check, loaddata
  execute: test|check|runserver|makemigrations|showmigrations|sqlmigrate|sqlflush|collectstatic|clearsessions|shell|dumpdata
rails rake:
  remote: true
  delete data many: >
    ... db:drop*|db:setup|db:reset|db:purge*|db:truncate_all|db:schema:load|db:structure:load|db:rollback|db:migrate:reset|db:migrate:down|db:migrate:redo|db:seed:replant,
    db:migrate ~VERSION=0
  expose secret: credentials:show
  execute: generate|g|destroy|d|test|server|s|routes|assets:*|tmp:*|log:clear
artisan console:
  remote: true
  delete data many: >
    migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe|doctrine:database:drop|doctrine:schema:drop,
    doctrine:fixtures:load !--append, doctrine:migrations:migrate first|prev|0
  write secret final: key:generate --force, passport:keys --force
  delete disposable: cache:clear|config:clear|route:clear|view:clear|optimize:clear
mix:
  delete data many: "*.drop|*.reset|*.rollback"
  write release final: hex.publish
  otherwise: execute
flyway liquibase goose dbmate migrate diesel sqlx sqitch atlas hasura phinx yoyo:
  remote: true
  read: rollback*sql
  delete data many: >
    ... clean|undo|drop*|rollback*|down|down-to|reset|redo|revert,
    schema apply --auto-approve, migrate apply --down
dbt:
  remote: true
  write data many final: run|build|seed --full-refresh
  write data: run|build|seed|snapshot
  otherwise: execute
supabase:
  remote: true
  delete data many: db reset, stop --no-backup, storage rm, migration down
  expose secret: projects api-keys
  write data: db push, migration up|repair
  execute: start|stop|status|init|link|login|gen, db diff|lint|pull|dump, migration new|list
etcdctl:
  remote: true
  delete data many: del, snapshot restore, compact*
  disable safeguard: auth disable
kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh kafka-acls kafka-acls.sh:
  remote: true
  delete data many: --delete|--remove, --reset-offsets --execute
  read: --list|--describe
  otherwise: write
gh-ost pt-online-schema-change:
  remote: true
  delete data many: --execute ~*[Dd][Rr][Oo][Pp]?*
  otherwise: write data
kafka-configs kafka-configs.sh:
  remote: true
  write data many final: --alter ~*retention*
  read: --describe
  otherwise: write
splunk:
  delete data many: clean
postsuper:
  delete data many: -d
rabbitmqctl nodetool:
  remote: true
  delete data many: reset|force_reset|purge_queue|delete_*|clearsnapshot|truncatehints
  disable resource: stop|stop_app|shutdown|decommission|removenode|assassinate|drain
restic borg kopia velero duplicity pgbackrest wal-g barman:
  dry_run: -n
  delete data many: ... forget|prune|delete|destroy|expire|remove*|stanza-delete|compact|recreate
  disable safeguard: schedule pause
  write data many final: restore create, restore --delete|--delta|--force
mlflow:
  delete data many: gc
wp drush magento:
  remote: true
  delete data many: db reset|drop|clean, site empty, sql-drop|sql:drop|si|site-install|site:install|setup:uninstall
  write data many final: search-replace, db import, sql-sync|sql:sync
  write: plugin|theme install|activate|deactivate|update
# Not a program: what `nc` and its like write to a server's port.
socket:
  delete data many: flush_all|flushall|flushdb
  disable resource: shutdown|disable, set server ... maint|drain, set weight * 0|0%, del server, clear table|map|acl
  otherwise: read
tarsnap:
  delete data many: -d|--nuke
  otherwise: execute
timeshift snapper rdiff-backup:
  write data many final: --restore, undochange|rollback
  delete data many: --delete*|--remove-older-than, delete*|rm|remove
  otherwise: execute
fdbcli asinfo asadm:
  remote: true
  delete data many: ~*clearrange*|*truncate*
patronictl repmgr:
  remote: true
  disable resource: restart|pause|failover|switchover, standby promote|switchover
  write data many final: standby clone -F|--force
exim exim4:
  delete data many: -Mrm
  otherwise: read
myloader xtrabackup mariabackup pgloader sqlpackage:
  remote: true
  write data many final: -o|--overwrite-tables|--copy-back|--move-back, ~*include?drop*|*truncate*|*DataLoss=[Ff]alse
  otherwise: write data
memcflush memflush:
  otherwise: delete data many
kafka-storage kafka-storage.sh kafka-reassign-partitions kafka-reassign-partitions.sh:
  remote: true
  write data many final: format, --execute
  otherwise: read
mimirtool cortextool:
  remote: true
  write resource final: rules sync, alertmanager load
kubeseal:
  expose secret: --recovery-unseal
  otherwise: execute
