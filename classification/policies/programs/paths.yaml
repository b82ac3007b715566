# What a file is, going by its path. Each entry is a lower-case glob for the end of a path, and covers what is under
# it. One that starts with / or ~ is matched from there.

secret: >
  .env .env.* *.env .envrc .dev.vars id_rsa* id_dsa* id_ecdsa* id_ed25519* .ssh .gnupg .password-store *.pem *.key *.p12
  *.pfx *.jks *.keystore *.kdbx *.ppk *.keychain *.keychain-db *.keytab .aws .azure .config/gcloud .kube/config
  kubeconfig .docker/config.json ~/.npmrc .pypirc .netrc _netrc .pgpass .my.cnf .git-credentials .vault-token .htpasswd
  .config/gh/hosts.yml .cargo/credentials* .gem/credentials credentials.json .credentials.json credentials.yml
  credentials.yaml credentials.csv credentials.tfrc.json secrets.json secrets.yml secrets.yaml secrets.toml secrets.txt
  .secrets passwords.txt service-account*.json service_account*.json serviceaccountkey.json client_secret*.json
  terraform.tfvars terraform.tfvars.json *.auto.tfvars *.auto.tfvars.json *secret*.tfvars *.tfstate.backup
  *.tfstate wallet.dat logins.json key4.db login?data .codex/auth.json .s3cfg .boto rclone.conf .terraformrc .databrickscfg .oci .config/op .config/doctl .config/sops /etc/wireguard /etc/shadow* /etc/gshadow*
  /etc/ssl/private /etc/ssh/ssh_host_*_key /etc/kubernetes/admin.conf /run/secrets /var/run/secrets /proc/*/environ
  /?:/windows/system32/config .config/sluice/client.json
  *creds.json *oauth*token*.json ~/.*/auth.json ~/.*/*/auth.json ~/.local/share/*/*auth.json ~/.*/*credentials*.json
  .config/github-copilot .mcp-auth ~/.*/*token ~/.*/*tokens.json .cache/huggingface/token
  local.settings.json *firebase-adminsdk*.json key.properties keystore.properties
# The names that programs load by themselves. Under another, such as `.env.new`, a file is likely a spare.
secrets_in_use: .env .env.local .env.dev .env.development .env.prod .env.production .env.*.local .envrc .dev.vars ~/.*
# Settings in which people often keep keys. They may be read, but not searched for those.
may_hold_secrets: >
  .bashrc .bash_profile .profile .zshrc .zshenv .zprofile config.fish *profile.ps1 $profile .*_history .npmrc .gitconfig
  .claude.json .mcp.json mcp.json claude_desktop_config.json /etc/environment wp-config.php appsettings*.json
# Other people's code, in which a search finds the names of secrets and not their values.
libraries: /usr site-packages .cargo/registry go/pkg .rustup .pyenv .nvm .m2/repository /opt/homebrew /nix/store
not_secret: >
  *.example *.sample *.template *.dist *.tpl *.defaults *.schema *.pub *.md *.ts *.js *.py *example.env *sample.env
  *template.env .env.example.* known_hosts* authorized_keys* .ssh/config .aws/config *cert*.pem *chain.pem *public*.pem
  *public*.key ca.pem ca-*.pem
access: >
  authorized_keys* /etc/sudoers* /etc/passwd /etc/group /etc/pam.d /etc/ssh /etc/security .rhosts .ssh/config
automation: >
  .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin .cshrc
  .config/fish .config/autostart .config/systemd *profile.ps1 $profile library/launchagents library/launchdaemons programs/startup
  /etc/cron* /var/spool/cron /etc/profile* /etc/rc.local /etc/init.d /etc/systemd .git/hooks .git/config ~/.gitconfig
  .github/workflows .gitlab-ci.yml .circleci .buildkite .travis.yml jenkinsfile azure-pipelines.yml
  bitbucket-pipelines.yml .drone.yml codeowners .claude/settings*.json .claude/hooks .claude.json managed-settings.json
  .mcp.json mcp.json mcp_config.json claude_desktop_config.json .codex/config.toml .codex/hooks.json .codex/rules
  .gemini/settings.json .gemini/trustedfolders.json .cursor/hooks.json .cursor/cli*.json opencode.json .aider.conf.yml .husky .github/actions
  .gemini/policies .gemini/extensions .gemini/hooks .qwen/extensions .claude/plugins .codex/*.toml .cursor/hooks
  .cursor/permissions.json .cursor/sandbox.json .opencode/plugin* opencode.jsonc .github/hooks .clinerules/hooks
  .copilot/*config.json .factory/settings*.json .config/amp/settings.json .config/goose/*.yaml /etc/gemini-cli /etc/codex
  .windsurf/hooks.json .qwen/settings.json .continue/config.* .kiro/settings .config/sluice /etc/ld.so.preload
safeguard: /var/log .bash_history .zsh_history
disk: >
  /dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/mapper /dev/md* /dev/dm-*
  /dev/loop* /dev/mem /dev/kmem /dev/port /dev/vg* /dev/root physicaldrive*
data: >
  *.db *.sqlite *.sqlite3 *.duckdb *.mdb *.rdb *.aof *.ibd *.dump *.vmdk *.qcow2 *.vhdx /var/lib/mysql /var/lib/postgresql
  /var/lib/mongodb /var/lib/redis /var/lib/docker /var/lib/etcd /var/backups /backup /backups
# A whole database in one file, which a copy onto it replaces.
database: >
  *.db *.sqlite *.sqlite3 *.duckdb *.mdb *.rdb
# A running server's own files, which nothing else can write without ruining them.
server_data: /var/lib/mysql /var/lib/postgresql /var/lib/pgsql /var/lib/mongodb /var/lib/redis /var/lib/etcd /var/lib/elasticsearch
system: >
  /etc /bin /sbin /lib /lib32 /lib64 /boot /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share /sys /proc
  /var/lib/dpkg /var/lib/rpm /system /library /?:/windows /?:/program?files* hklm:* hkcu:*

# Made again by a build or an install, wherever it is.
generated: >
  node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv *.egg-info .eggs .next
  .nuxt .svelte-kit .astro .angular .turbo .parcel-cache .vite .docusaurus .expo .nyc_output .gradle .dart_tool .terraform
  .sass-cache .cache .eslintcache .ipynb_checkpoints .coverage .coverage.* .coverage? htmlcov deriveddata bower_components *.pyc *.pyo
  *.o *.class *.tsbuildinfo .ds_store thumbs.db *.tmp *.swp ~/.npm ~/library/caches .bun/install/cache .yarn/cache
  .pnpm-store .vercel .netlify .serverless .aws-sam .wrangler .swc .ccache .metro .pytype .stack-work .*-cache .cxx cdk.out .m2/repository /var/lib/apt/lists /var/cache/* .git/*.lock cmakefiles cmake-build-* playwright-report
# The same, but only inside a project: elsewhere these names say too little.
build_output: >
  build _build .build dist dist-* out .output target obj bin/debug bin/release coverage tmp .tmp temp .temp tmp-* tmp_*
  temp-* temp_* *-tmp *_tmp cache test-results test-output storybook-static _site pods generated __generated__ *.log
  *.bak *.orig *.rej *~ *.map *.a *.so *.whl *.aux *.pid *.exe *.obj nohup.out __snapshots__ vendor
  test.db test?.db test_*.db test-*.db *_test.db *-test.db *.test.db
  test.sqlite* test?.sqlite* test_*.sqlite* test-*.sqlite* *_test.sqlite* *-test.sqlite* *.test.sqlite*
  package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb
  coverage.xml coverage.out junit.xml lcov.info *.lcov *.prof *.pprof *.profraw *.profdata *.cpuprofile *.snap.new
  *.pending-snap blob-report cypress/screenshots cypress/videos
# What is in these is meant to stay, though its name may be that of build output, as `backups/shop.bak` is.
kept: backup backups src/cache
temporary: /tmp/* /var/tmp/* /var/folders/* /dev/shm/* appdata/local/temp/*
# With no working folder to go by, these are still not part of a project.
outside_projects: >
  /var /usr /opt /srv /data /mnt /media /volumes /dev /applications ~/.* ~/documents ~/pictures ~/photos ~/library
