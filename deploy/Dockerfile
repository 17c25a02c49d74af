FROM python:3.11.13-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/app/constraints.txt
RUN useradd --create-home --uid 1000 knowns && install --directory --owner knowns /data
WORKDIR /app
COPY . .

FROM base AS studio
RUN pip install ".[studio]" "label-studio[uwsgi]"
USER knowns

FROM base AS backend
RUN pip install --extra-index-url https://download.pytorch.org/whl/cpu ".[backend]" \
    && python -m spacy download en_core_web_sm
USER knowns
