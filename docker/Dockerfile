# `make images` builds the CPU and the GPU image from this file. They differ in PyTorch and ONNX Runtime.

# Any Debian or Ubuntu image whose python3 is 3.14.
ARG BASE_IMAGE=docker.io/library/python:3.14-slim
FROM ${BASE_IMAGE}

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/plaudit
ENV PATH=/opt/plaudit/bin:$PATH \
    PLAUDIT_CACHE=/opt/plaudit/cache \
    HF_HOME=/opt/plaudit/cache/huggingface

# An empty value selects PyTorch's default build, which includes the CUDA libraries.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /opt/plaudit/
RUN pip install --no-cache-dir --no-deps --constraint /opt/plaudit/constraints.txt \
    ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} torch

COPY dist/*.whl /opt/plaudit/
RUN pip install --no-cache-dir --constraint /opt/plaudit/constraints.txt \
    "$(echo /opt/plaudit/*.whl)[all]" \
    && python3 -m plaudit.vectors.gensim_build

# The two builds of ONNX Runtime share their files, so one must replace the other.
ARG GPU=
RUN if [ -n "$GPU" ]; then pip uninstall --yes onnxruntime && pip install --no-cache-dir \
    "onnxruntime-gpu==$(sed -n 's/^onnxruntime==//p' /opt/plaudit/constraints.txt)"; fi

# The parsers, the general vectors and the default encoder are inside, so that a step downloads nothing.
ARG SPACY_PIPELINES="en_core_web_sm zh_core_web_sm en_core_web_lg"
ARG ENCODERS="intfloat/e5-small-v2"
RUN python3 -c "import sys; from plaudit.text.spacy_pipelines import find_pipeline; \
list(map(find_pipeline, sys.argv[1:]))" $SPACY_PIPELINES \
    && python3 -c "import sys; from plaudit.models.layers.pretrained import fetch_pretrained; \
[fetch_pretrained(name, None, 32) for name in sys.argv[1:]]" $ENCODERS \
    && rm -rf $HF_HOME/xet $HF_HOME/hub/.locks \
    && mkdir -p $HF_HOME/hub \
    && rm -f $PLAUDIT_CACHE/spacy/lock \
    && chmod -R a+rX $PLAUDIT_CACHE \
    && chmod 1777 $PLAUDIT_CACHE $PLAUDIT_CACHE/spacy $HF_HOME $HF_HOME/hub

# An arbitrary user id has no name and no home, and several libraries ask for both.
ARG GIT_COMMIT=
ENV HOME=/tmp \
    USER=plaudit \
    DVC_SITE_CACHE_DIR=/tmp/dvc \
    DVC_NO_ANALYTICS=1 \
    MLFLOW_DISABLE_TELEMETRY=true \
    GX_ANALYTICS_ENABLED=false \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    PYTHONUNBUFFERED=1 \
    PLAUDIT_GIT_COMMIT=${GIT_COMMIT}
USER 1000
WORKDIR /tmp
CMD ["plaudit", "--help"]
