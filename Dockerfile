FROM python:3.14-slim AS build
RUN python -m venv /opt/ideastack
ENV PATH=/opt/ideastack/bin:$PATH IDEASTACK_CACHE=/opt/ideastack/cache
COPY . /source
RUN pip install --no-cache-dir --only-binary :all: --constraint /source/requirements.lock /source
# Every model and judge that the default settings offer, so that a container downloads nothing.
RUN ideastack export-model default
RUN ideastack export-model fast
RUN ideastack export-model cross-encoder/stsb-distilroberta-base
RUN ideastack export-model cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
RUN chmod -R a+rX /opt/ideastack/cache

FROM python:3.14-slim
COPY --from=build /opt/ideastack /opt/ideastack
ENV PATH=/opt/ideastack/bin:$PATH IDEASTACK_CACHE=/opt/ideastack/cache
RUN useradd --uid 10001 --create-home ideastack
USER 10001
EXPOSE 8000
CMD ["ideastack", "api", "--host", "0.0.0.0", "--port", "8000"]
