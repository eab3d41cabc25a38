"""The Flask app."""

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import PathConverter

from ideastack_api.access import add_headers, check_access
from ideastack_api.aside import aside
from ideastack_api.bodies import Bodies
from ideastack_api.changes import Changes
from ideastack_api.job_routes import jobs
from ideastack_api.page_routes import pages
from ideastack_api.refusals import problem_reply
from ideastack_api.round_routes import round_routes
from ideastack_api.service_routes import service
from ideastack_api.table_routes import prepare_tables, tables
from ideastack_formats.items import MAX_BYTES
from ideastack_jobs.config.settings import Settings
from ideastack_jobs.rounds import Rounds
from ideastack_jobs.scripts import Scripts
from ideastack_jobs.store import Store

REDIS_TIMEOUT_SECONDS = 1.5


class _AnyText(PathConverter):
    """An item's id may begin with a slash, or hold a line break."""

    regex = r"[\s\S]+"
    part_isolating = False


def create_app(settings: Settings) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BYTES + 1  # A chunked body is cut off there in silence; see `body`.
    app.url_map.merge_slashes = False
    app.url_map.converters["path"] = _AnyText
    store = Store(settings, Scripts(settings.redis_url, timeout=REDIS_TIMEOUT_SECONDS), aside)
    app.extensions.update(store=store, changes=Changes(store), bodies=Bodies(store), rounds=Rounds(store))
    for blueprint in jobs, round_routes, tables, service, pages:
        app.register_blueprint(blueprint)
    app.before_request(check_access)
    app.after_request(add_headers)
    app.register_error_handler(Exception, problem_reply)
    if proxies := settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=proxies, x_proto=1, x_host=1, x_prefix=1)  # type: ignore[method-assign]
    prepare_tables()
    return app
