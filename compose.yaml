# Sluice on PostgreSQL, with the web and the background workers apart. docs/deploying.md has the steps.
name: sluice

x-sluice: &sluice
  build: .
  # Any other SLUICE_ setting in this file reaches both services.
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgresql://sluice@database/sluice
    PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    SLUICE_SECRET_KEY: ${SLUICE_SECRET_KEY:?make one with openssl rand -hex 32}
    SLUICE_AUDIT_KEYS: ${SLUICE_AUDIT_KEYS:?make one with openssl rand -hex 32}
    SLUICE_URL: ${SLUICE_URL:-http://127.0.0.1:${SLUICE_PORT:-8000}}
  volumes:
    - models:/var/lib/sluice
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges]

services:
  web:
    <<: *sluice
    command: [serve, --only, web, --host, 0.0.0.0]
    # Loopback only: Sluice trusts the headers of the TLS proxy that goes in front.
    ports: ["127.0.0.1:${SLUICE_PORT:-8000}:8000"]

  workers:
    <<: *sluice
    command: [serve, --only, workers]
    # It has no port to ask. The web service's /healthz reports on it.
    healthcheck:
      disable: true

  database:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    volumes:
      - database:/var/lib/postgresql/data
    # Over TCP, because the server that first sets the database up listens on its socket alone.
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sluice]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    shm_size: 256m

volumes:
  database:
  models:
