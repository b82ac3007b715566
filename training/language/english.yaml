# Model-written English that could pass for another language.
Tools and libraries: >-
  kubectl | kubelet | kustomize | istio | envoy | linkerd | argo | traefik | nginx | haproxy | caddy | grafana |
  loki | prometheus | thanos | jaeger | datadog | sentry | splunk | kibana | logstash | fluentd | vercel | netlify |
  heroku | supabase | firebase | prisma | drizzle | sequelize | knex | typeorm | alembic | celery | gunicorn |
  uvicorn | fastapi | pydantic | numpy | scipy | pandas | polars | numba | cython | pytorch | keras | sklearn |
  matplotlib | seaborn | plotly | jupyter | conda | mamba | pipenv | pyenv | ruff | mypy | eslint | prettier |
  biome | vite | vitest | webpack | rollup | esbuild | turbo | lerna | yarn | npm | npx | pnpm | bunx | deno | nuxt |
  svelte | astro | remix | redux | zustand | tanstack | tailwind | radix | chakra | mantine | lodash | axios | zod |
  trpc | graphql | apollo | hasura | kafka | pulsar | rabbitmq | redis | valkey | memcached | cassandra | scylla |
  mongo | mongoose | dynamo | aurora | postgres | mariadb | sqlite | duckdb | clickhouse | snowflake | bigquery |
  databricks | airflow | dagster | dbt | trino | presto | flink | hadoop | ansible | terraform | pulumi | vagrant |
  packer | nomad | consul | podman | buildah | gradle | maven | kotlin | scala | clojure | elixir | erlang |
  haskell | ocaml | golang | cargo | tokio | serde | rustup | clippy | laravel | symfony | composer | sinatra |
  sidekiq | rubocop | rspec | capybara | cypress | playwright | selenium | puppeteer | mocha | jasmine | karma |
  jira | asana | trello | figma | miro | okta | keycloak | twilio | zapier | klarna | adyen | ubuntu | debian |
  fedora | alpine | nixos | homebrew | xcode | cocoapods | fastlane | expo | tauri | electron | ollama | llama |
  gemini | claude | mistral | langchain | qdrant | milvus | pinecone | weaviate | ffmpeg | pandoc | latex | tmux |
  neovim | emacs | zsh | systemd | journalctl | iptables | rsync | grep | sed | awk | xargs | chmod | chown | mkdir |
  sudo | jq | yq | minio | etcd | cilium | velero | karpenter | lambda | fargate | cognito | lucene | solr |
  hibernate | lombok | quarkus | nuget | blazor | xamarin | godot | unity | arduino | matlab | ggplot | tidyverse |
  dplyr
Jargon: >-
  dockerize | containerise | memoize | debounce | dedupe | upsert | rebase | refactor | lint | transpile | minify |
  polyfill | tokenize | serialise | deserialize | paginate | parametrize | sanitise | autoscale | reindex |
  denormalize | backfill | unmount | rehydrate | vectorize | quantize | finetune | idempotent | async | mutex |
  enum | struct | tuple | regex | cron | daemon | webhook | monorepo | repo | env | config | auth | oauth |
  middleware | frontend | backend | navbar | sidebar | dropdown | tooltip | favicon | changelog | stdout | stderr |
  stdin | localhost | subnet | ingress | egress | failover | replica | shard | schema | payload | param | args |
  kwargs | init | impl | util | deps | dev | prod | perf | infra | todo | fixme | wip | lgtm | imo | fwiw | afaik |
  btw | tbh | idk | nvm | pls | thx | gonna | wanna | gotta | dunno | yeah | yep | yup | nah | nope | okay | hmm |
  meh | ugh | oops | lol | haha | kinda | sorta | lemme | gimme | segfault | stacktrace | traceback | errno |
  sigterm | oom | goroutine | coroutine | lockfile | dotfile | codegen | linter | bundler | scaffold | boilerplate |
  hotfix | rollout | canary
Terse English: >-
  Dockerize nginx | Upgrade kubelet | Lint everything | rebase onto main | Memoize selectors | dedupe rows |
  Debounce autosave | Vite or Parcel? | Prisma versus Drizzle | Redis sentinel failover | kafka consumer lag |
  flaky vitest specs | Tailwind dark mode | oauth callback broken | Postgres vacuum tuning | Database down |
  Database migration | Database frozen | Table dropped | Server stolen | Cache broken | Backup taken |
  Sidebar hidden | Token forgotten | Screen darken | Tests green | Migration written | Port open | Option chosen |
  Deploy done | Build red again | Ingress misroutes subdomains | Sharded replicas desynchronise |
  Async iterators leak descriptors | ok | yes | no | sure | go on | do it | yes please | no thanks | ta | cheers |
  ditto | same again | carry on | all done | a or b? | x and y | a, b and c | plan b | per se | ad hoc | vice versa |
  et cetera | de facto standard | status quo | pro rata | bona fide | a la carte menu | en route | deja vu |
  via email | pro bono | in situ | a priori | cafe menu | pasta carbonara recipe | chili con carne | creme brulee |
  tai chi | lorem ipsum dolor sit amet
Commands and logs: >-
  npx prisma migrate dev | pnpm add zod | yarn dlx create vite | bunx biome check | uv pip sync | cargo clippy fix |
  go mod tidy | git rebase origin main | docker compose up | kubectl get pods | helm repo add bitnami |
  brew install ripgrep fzf | sudo apt install libpq | conda env list | poetry lock | mvn clean verify |
  dotnet ef database update | rails db seed | php artisan tinker | mix ecto setup | gcloud auth login |
  az aks browse | ls la | du sh | ps aux | tar xzf | npm warn deprecated uuid request | npm err code enoent |
  added packages, audited packages | fatal: refusing unrelated histories | panic: nil pointer dereference |
  segmentation fault core dumped | errno econnrefused | warning: unused var | info worker booted pid |
  debug ctx canceled | drwxr xr x staff | let mut buf | const foo bar baz | def init self | elif len args |
  int main void | pub fn new | del tmp | var el | import numpy as np | select id from users | Mon Tue Wed Thu Fri |
  Jan Feb Mar Apr Jun Jul Aug Sep Oct Nov Dec | en de fr es it locales | usd eur gbp jpy
Names: >-
  Maria del Carmen Ruiz | Juan de la Torre | Ana dos Santos | João da Silva | Pieter van den Broek |
  Anke van der Meer | Ursula von Arnim | Jean-Luc Le Goff | Amélie Dubois | Giulia Di Stefano | Luca Bianchi |
  Søren Kjær | Åsa Lindqvist | Mikko Virtanen | Łukasz Kowalczyk | Zsófia Nagy | Jiří Novák | Andrei Popescu |
  Mehmet Yılmaz | Ayşe Demir | Nguyen Van Minh | Tran Thi Lan | Budi Santoso | Priya Raghunathan | Arjun Mehta |
  Lakshmi Iyer | Wei Zhang | Xiaoling Chen | Hiroshi Nakamura | Yuki Takahashi | Min-jun Park | Oluwaseun Adeyemi |
  Chinedu Okafor | Wanjiru Kamau | Fatima al Rashid | Omar bin Khalid | Dmitri Volkov | Svetlana Ivanova |
  Eleni Papadopoulos | Siobhan O'Connor | Jürgen Müller | Inês Carvalho | Carlos Hernández | Rio de Janeiro |
  São Paulo | Buenos Aires | Los Angeles | Las Vegas | El Salvador | Kuala Lumpur | Ho Chi Minh City |
  Frankfurt am Main | Aix en Provence | Den Haag | Santiago de Compostela | Deutsche Bahn | Société Générale |
  Banco do Brasil | Mercado Libre | Le Monde | Der Spiegel | La Liga | Tour de France | Cinco de Mayo | Dolce Vita |
  山田太郎 | 中村太郎 | 田中健一 | 高橋美咲 | 伊藤次郎 | 刘洋 |
  杨丽华 | 田中花子 | 佐藤健 | 鈴木一郎 | 王伟 | 李娜 | 张敏 | 陈静 | 김민준 | 이서연 | Иван Петров | Ольга | 東京 | 北京 | Αθήνα
Abbreviations: >-
  UI | UX | GUI | TUI | CLI | API | SDK | IDE | AI | ML | LLM | CI | CD | PR | QA | DB | ID | OS | IO | VM | CPU | GPU | RAM | SSD | DNS |
  TLS | SSO | JWT | ORM | DTO | DAO | ETL | KPI | ROI | SLA | SEO | CRM | ERP | EU | UK | USA | UTC | ASAP | FAQ | PDF | SVG | YAML
