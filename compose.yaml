# One server on SQLite, at port 8080:
#   docker compose up
# Two replicas on PostgreSQL, at ports 8081 and 8082, with HYPERPROBE_ADMIN_TOKEN and POSTGRES_PASSWORD set in .env:
#   docker compose up replica-1 replica-2
name: hyperprobe

x-server: &server
  build: .
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-replica: &replica
  <<: *server
  profiles: [replicas]
  environment:
    HYPERPROBE_DATABASE_URL: postgres://hyperprobe@postgres/hyperprobe
    HYPERPROBE_ADMIN_TOKEN:
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
  depends_on:
    postgres:
      condition: service_healthy

services:
  hyperprobe:
    <<: *server
    ports: ["127.0.0.1:8080:8080"]
    environment:
      HYPERPROBE_ADMIN_TOKEN:
    volumes: ["data:/data"]

  replica-1:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:8082:8080"]

  postgres:
    image: postgres:17
    profiles: [replicas]
    restart: unless-stopped
    environment:
      POSTGRES_USER: hyperprobe
      POSTGRES_PASSWORD:
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: during its first start the image runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hyperprobe]
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
