"""Django's admin over a table of users, with every visitor signed in. It runs in Django's own environment."""

import secrets
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command


def signed_in(respond):
    def middleware(request):
        request.user = User.objects.get(username="office")
        return respond(request)

    return middleware


_PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
settings.configure(
    DEBUG=True,
    SECRET_KEY=secrets.token_hex(),
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.db"}},
    INSTALLED_APPS=[f"django.contrib.{app}" for app in ("admin", "auth", "contenttypes", "sessions", "staticfiles")],
    MIDDLEWARE=["django.contrib.sessions.middleware.SessionMiddleware", f"{__name__}.signed_in"],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": _PROCESSORS},
        }
    ],
)
django.setup()

from django.contrib import admin  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.urls import path  # noqa: E402

urlpatterns = [path("admin/", admin.site.urls)]
call_command("migrate", skip_checks=True)
User.objects.create_superuser("office", "office@example.org")
with Path("people.txt").open() as people:
    for number, (first, last) in enumerate(map(str.split, people)):
        login = f"{first[0]}{last}".lower()
        User.objects.create_user(
            login, f"{login}@example.org", first_name=first, last_name=last, is_staff=number % 3 == 0
        )
call_command("runserver", f"127.0.0.1:{sys.argv[1]}", use_reloader=False, skip_checks=True)
