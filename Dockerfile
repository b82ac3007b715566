# Sluice with its models built in, so that it needs no network to start. See docs/deploying.md.
ARG BASE=docker.io/library/python:3.11-slim-bookworm
FROM $BASE

RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /var/lib/sluice sluice \
    && install --directory --owner sluice --group sluice --mode 700 /var/lib/sluice

ENV PATH=/opt/sluice/bin:$PATH
COPY requirements.txt /src/
RUN python -m venv /opt/sluice && pip install --no-cache-dir --requirement /src/requirements.txt

# The encoders stay outside the data folder, where a volume would hide them after an upgrade.
# `--build-arg SLUICE_EXPERT=off` leaves out the expert's 440 MB.
ARG SLUICE_EXPERT=/opt/models/expert
ENV SLUICE_ENCODER=/opt/models/encoder SLUICE_EXPERT=$SLUICE_EXPERT
RUN export HF_HOME=/tmp/hub \
    && hf download Xenova/all-MiniLM-L6-v2 onnx/model_quantized.onnx tokenizer.json \
        --revision 751bff37182d3f1213fa05d7196b954e230abad9 --local-dir "$SLUICE_ENCODER" \
    && if [ "$SLUICE_EXPERT" != off ]; then \
        hf download sentence-transformers/all-mpnet-base-v2 model.safetensors tokenizer.json \
            --revision e8c3b32edf5434bc2275fc9bab85f82640a19130 --local-dir "$SLUICE_EXPERT"; \
    fi \
    && rm -rf "$HF_HOME"

COPY . /src/
RUN pip install --no-cache-dir --no-deps /src

USER 10001:10001
ENV SLUICE_HOME=/var/lib/sluice SLUICE_CACHE=/var/lib/sluice/cache SLUICE_LOG_TO=stdout PYTHONUNBUFFERED=1
# A dry run fits the built-in policy into the cache, and grep fails the build unless the encoder was loaded.
# Its data folder is thrown away, so that no generated key is in the image.
RUN SLUICE_HOME=/tmp/home SLUICE_EXPERT=off sluice classify --json "Summarise this report" | grep -q '"encoder": "\w' \
    && rm -rf /tmp/home

VOLUME /var/lib/sluice
EXPOSE 8000
# http.client, because urllib would send this to HTTP_PROXY.
HEALTHCHECK --interval=15s --timeout=10s --start-period=5m CMD ["python", "-c", \
    "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz?skip=workers'); r = c.getresponse(); print(r.read().decode()); raise SystemExit(r.status != 200)"]
# tini passes signals on to `serve`, and reaps what a restarted worker leaves behind.
ENTRYPOINT ["tini", "--", "sluice"]
CMD ["serve", "--host", "0.0.0.0"]
