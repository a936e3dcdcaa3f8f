FROM python:3.15-slim AS build
RUN python -m venv /opt/singularity
COPY . /source
RUN /opt/singularity/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.15-slim
COPY --from=build /opt/singularity /opt/singularity
RUN useradd --system --uid 900 --create-home --home-dir /data singularity
ENV PATH=/opt/singularity/bin:$PATH \
    DATABASE_URL=sqlite:////data/singularity.db \
    METRICS_HOST=0.0.0.0 \
    METRICS_PORT=9464
# Reachable from the container's network, and from elsewhere only if published with -p.
EXPOSE 9464
USER singularity
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"METRICS_PORT\"]}/health')"]

# Run it with --restart unless-stopped. Docker's back-off starts afresh once a container has lived
# ten seconds, so the bot also holds itself back when restarts use up Discord's daily sessions.
ENTRYPOINT ["singularity"]
CMD ["run"]
