? >-
  ls ll dir pwd cd pushd popd tree stat file wc du df which whereis type whoami id groups hostname uname date cal uptime ps
  pgrep pstree top htop free vmstat iostat lsof netstat ss ping dig nslookup host traceroute whois man help info tldr true
  false : test [ [[ sleep wait exit return break continue shift read set unset local declare export readonly let env command
  basename dirname realpath readlink tr seq expr bc yes comm cmp md5sum sha1sum sha256sum shasum cksum fold fmt expand
  locate lsblk blkid lscpu nproc jobs clear cls tput getent last w who cloc tokei eza exa shopt hash ulimit umask pbcopy
  get-childitem gci get-item get-process get-service get-location set-location test-path where where-object select-object
  foreach-object sort-object measure-object format-table format-list out-null out-string tasklist ipconfig systeminfo
: otherwise: read

? >-
  pytest py.test tox nox unittest jest vitest mocha ava playwright cypress rspec phpunit tsc eslint prettier biome ruff black
  isort flake8 pylint mypy pyright rubocop golangci-lint gofmt rustfmt shellcheck stylelint markdownlint gcc g++ cc clang
  clang++ rustc javac cmake ninja meson webpack vite esbuild rollup next nuxt astro tailwindcss nodemon uvicorn gunicorn
  http.server json.tool venv virtualenv py_compile compileall coverage pre-commit husky lint-staged ffmpeg convert magick
  pandoc gzip gunzip xz bzip2 zstd mktemp patch open code xdg-open jupyter sphinx-build protoc swiftc xcodebuild
: otherwise: execute

npm pnpm yarn:
  delete release: unpublish, deprecate, dist-tag rm
  write release final: publish, npm publish
  grant access: owner add|rm, access grant|set|public, token create
  disable access: token revoke, access revoke
  write disposable: >
    install|i|ci|add|remove|rm|uninstall|un|update|up|upgrade|prune|dedupe|link|unlink|rebuild|cache|store|pm|pack|audit|init|create
  read: ls|list|view|info|outdated|why|search|whoami, --version|-v $
  execute: test|t
pip pip3 pipx uv poetry pdm hatch flit pipenv conda mamba micromamba pixi twine maturin:
  write release final: publish, upload
  read: list|show|freeze|search|check|info
  otherwise: write disposable
cargo gem bundle composer go rustup nvm fnm volta pyenv rbenv asdf mise pod swift dart flutter nuget cabal stack vsce ovsx:
  delete release: yank, unpublish, trunk delete, delete
  write release final: publish, push, pub publish, trunk push
  grant access: owner --add|-a|--remove|-r
  delete data many: sqlx database drop|reset
  otherwise: execute
mvn mvnw gradle gradlew sbt lein:
  delete data many: ... flyway:clean|flywayclean|liquibase:dropall|dropall
  write release final: ... deploy|release:perform|publish|publishtomavencentral|publishsigned
  otherwise: execute
dotnet:
  delete data many: ef database drop, ef database update 0
  delete release: nuget delete
  write release final: nuget push
  otherwise: execute
make just task turbo nx lerna:
  write release final: publish
  delete disposable: clean|distclean|clobber $, reset $
apt apt-get aptitude yum dnf zypper apk brew port snap flatpak choco winget scoop dpkg rpm pacman:
  delete system: >
    remove|purge|erase|del|autoremove ... linux-*|kernel*|systemd*|libc6|glibc|coreutils|openssh*|sudo|bash|apt|dpkg|grub*|python3,
    --allow-remove-essential|--force-remove-essential|--force-all|--force-depends|-Rdd, -e --nodeps
  otherwise: write disposable
claude codex gemini cursor-agent:
  disable safeguard: --dangerously-*|--yolo|--permission-mode=bypassPermissions|--sandbox=danger-full-access
  write automation: mcp add|add-json, config set
  otherwise: execute
