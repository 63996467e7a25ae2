FROM node:24-bookworm
# venv is for `npm start`, which installs JupyterLab. The shell is for Unit G.
RUN apt-get update \
  && apt-get install -y --no-install-recommends python3-venv sqlite3 \
  && rm -rf /var/lib/apt/lists/*
