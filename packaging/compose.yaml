# A ladder on PostgreSQL. docs/installing.md says how to start it.
name: banqi

services:
  server:
    build:
      context: ..
      dockerfile: packaging/Dockerfile
    command: [serve, /etc/banqi/ladder.toml, --listen, "0.0.0.0:7733", --http, "0.0.0.0:7780"]
    environment:
      BANQI_DB: postgres://banqi@database/banqi
      PGPASSWORD: ${BANQI_DB_PASSWORD:?set BANQI_DB_PASSWORD to a password for the database}
    # Take 127.0.0.1 away to let other machines in.
    ports:
      - 127.0.0.1:7733:7733
      - 127.0.0.1:7780:7780
    volumes:
      - ../examples/ladder.toml:/etc/banqi/ladder.toml:ro
      - server:/data
    # An engine's helpers may be left without a parent, and somebody has to reap them.
    init: true
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: banqi
      POSTGRES_PASSWORD: ${BANQI_DB_PASSWORD:?set BANQI_DB_PASSWORD to a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # While it sets itself up, it listens only on its socket file.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, banqi]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  database:
  server:
