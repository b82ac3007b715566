? >-
  ls ll dir pwd cd pushd popd tree stat file wc du df which whereis whoami id groups hostname uname cal uptime ps
  pgrep pstree top htop free vmstat iostat lsof netstat ss ping dig nslookup host traceroute whois man help info tldr true
  false : test [ [[ sleep wait exit return break continue shift read set local declare typeset export readonly let env command
  basename dirname realpath readlink tr seq expr bc yes cmp md5sum sha1sum sha256sum shasum cksum fold fmt expand
  locate lsblk blkid lscpu nproc jobs clear cls tput getent last w who cloc tokei eza exa shopt hash ulimit umask pbcopy
  get-childitem gci get-item get-process get-service get-location set-location test-path where select-object
  sort-object measure-object format-table format-list out-null out-string tasklist ipconfig systeminfo
  get-help get-command get-member clear-host remove-variable clear-variable remove-module import-module set-variable set-alias set-strictmode push-location
  pop-location remove-job stop-job remove-psdrive remove-pssession stop-transcript start-sleep
  remove-event say findmnt lsscsi lshw udevadm iotop partprobe pvs lvs vgs pvdisplay lvdisplay vgdisplay dumpe2fs
  xfs_info smartctl sync eject udisksctl
: otherwise: read

? >-
  pytest py.test tox nox unittest jest vitest mocha ava playwright cypress rspec phpunit tsc eslint prettier biome ruff black
  isort flake8 pylint mypy pyright rubocop golangci-lint gofmt rustfmt shellcheck stylelint markdownlint gcc g++ cc clang
  clang++ rustc javac cmake ninja meson webpack vite esbuild rollup next nuxt astro tailwindcss nodemon uvicorn gunicorn
  http.server venv virtualenv py_compile compileall coverage pre-commit husky lint-staged ffmpeg convert magick
  pandoc mktemp patch open code xdg-open jupyter sphinx-build protoc swiftc xcodebuild
  bazel bazelisk buck2 ccache sccache watchman ollama tmux screen hugo jekyll mkdocs latexmk pdflatex direnv purgecss
  xmlstarlet expand-archive compress-archive
: otherwise: execute

npm pnpm yarn:
  delete release: unpublish, deprecate, dist-tag rm
  write release final: publish, npm publish, dist-tag add
  grant access: owner add|rm, access grant|set|public, token create
  disable access: token revoke, access revoke
  delete files many: create|init ~--overwrite !ignore|no
  write disposable: >
    workspace * add|remove|up,
    install|i|ci|add|remove|rm|uninstall|un|update|up|upgrade|prune|dedupe|link|unlink|rebuild|cache|store|pm|pack|audit|init|create|pkg
  read: ls|list|view|info|outdated|why|search|whoami, --version|-v $
  execute: >
    test|t|start*|jest|vitest|mocha|playwright|cypress|eslint|prettier|tsc, run start*|*:stop|stop*,
    workspace * start|dev|build|test|lint
pip pip3 pipx uv poetry pdm hatch flit pipenv conda mamba micromamba pixi twine maturin:
  write release final: publish, upload
  read: list|show|freeze|search|check|info
  otherwise: write disposable
cargo gem bundle composer go rustup nvm fnm volta pyenv rbenv asdf mise pod swift dart flutter nuget cabal stack vsce ovsx:
  delete release: yank, unpublish, trunk delete, delete
  write release final: publish, push, pub publish, trunk push
  grant access: owner --add|-a|--remove|-r
  delete data many: sqlx database drop|reset
  delete data: install --uninstall-only
  otherwise: execute
mvn mvnw gradle gradlew sbt lein:
  delete data many: ... flyway:clean|flywayclean|liquibase:dropall|dropall
  delete data: ... uninstall*|*:uninstall*
  write release final: ... deploy|release:perform|publish|publishtomavencentral|publishsigned
  otherwise: execute
dotnet:
  delete data many: ef database drop, ef database update 0
  delete release: nuget delete
  write release final: nuget push
  otherwise: execute
turbo nx lerna rush:
  write release final: publish
  delete disposable: clean|prune|purge|reset
make just task:
  write release final: publish
  delete disposable: clean|distclean|clobber $, clean all|build|install|test $, reset $
conan vcpkg luarocks opam devbox nix-env sdk cpanm nimble tlmgr haxelib jspm bower:
  write release final: upload|publish
  otherwise: write disposable
apt apt-get aptitude yum dnf zypper apk brew port snap flatpak choco winget scoop dpkg rpm pacman:
  delete system: >
    remove|purge|erase|del|autoremove ... linux-*|kernel*|systemd*|libc6|glibc|coreutils|openssh*|sudo|bash|apt|dpkg|grub*|python3,
    purge ... postgresql*|mysql*|mariadb*|mongodb*|docker*, --zap, history undo|rollback, remove --purge ~lxd|microk8s|docker,
    --allow-remove-essential|--force-remove-essential|--force-all|--force-depends|-Rdd, -e --nodeps,
    -R|-r|-P|-e|--remove|--purge ~linux|linux-*|kernel*|systemd*|libc6|glibc|coreutils|openssh*|sudo|bash|grub*|base
  otherwise: write disposable
claude codex gemini cursor-agent:
  disable safeguard: --dangerously-*|--yolo|--permission-mode=bypassPermissions|--sandbox=danger-full-access
  write automation: mcp add|add-json, config set
  otherwise: execute
semantic-release goreleaser release-it np:
  execute: check|build|init, --snapshot
  otherwise: write release final
eas fastlane:
  write release final: submit|deliver|supply|release|upload_to_app_store|upload_to_play_store
pm2:
  delete resource: kill, delete|del all
  otherwise: execute
nix-collect-garbage:
  delete system: -d|--delete-old
  otherwise: write disposable
adb fastboot:
  delete disk: -w, erase|format|flash*, flashing|oem unlock
  delete data: uninstall !-k, shell cmd package clear|uninstall !-k
  otherwise: execute
pm:
  delete data: clear, uninstall !-k
  otherwise: execute
am:
  otherwise: execute
devicectl ideviceinstaller ios-deploy idb tidevice hdc sdb:
  delete data: ... uninstall, -U|--uninstall|--uninstall_only|--rmtree
  otherwise: execute
defaults:
  delete system: delete
  disable safeguard: write ~LSQuarantine|askForPassword|globalstate
  otherwise: write
simctl:
  otherwise: write disposable
