# Build it from the root of the checkout: docker build -f packaging/Dockerfile -t banqi .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --profile dist --locked --package banqi

FROM debian:bookworm-slim
# The certificates are for a PostgreSQL behind TLS, and curl is for the health check.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 7733 --home-dir /data --create-home banqi
COPY --from=build /source/target/dist/banqi /usr/local/bin/banqi

USER banqi
WORKDIR /data
VOLUME /data
EXPOSE 7733 7780
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7780/healthz"]
ENTRYPOINT ["banqi"]
CMD ["serve", "--listen", "0.0.0.0:7733", "--http", "0.0.0.0:7780"]
