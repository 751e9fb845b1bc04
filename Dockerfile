ARG BUILD_IMAGE=rust:1.100-slim-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked && cp target/release/hyperprobe /hyperprobe

FROM ${RUNTIME_IMAGE}
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin hyperprobe \
    && install -d -o hyperprobe -g hyperprobe /data
COPY --from=build /hyperprobe /usr/local/bin/hyperprobe
USER 10001:10001
WORKDIR /data
ENV HYPERPROBE_LISTEN=0.0.0.0:8080 \
    HYPERPROBE_DATABASE_URL=sqlite:///data/hyperprobe.db
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=6s --start-period=30s CMD ["hyperprobe", "health"]
ENTRYPOINT ["hyperprobe"]
CMD ["serve"]
