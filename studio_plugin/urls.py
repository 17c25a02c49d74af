from core.urls import urlpatterns as stock
from django.urls import path

from studio_plugin.views import api, pages

urlpatterns = [
    path("heidi-tips/", pages.no_tips),
    path("knowns/", pages.progress_page),
    path("knowns/studies/<str:name>/pay.csv", pages.pay_sheet),
    path("knowns/api/", api.version),
    path("knowns/api/studies/<str:name>", api.register),
    path("knowns/api/studies/<str:name>/status", api.status),
    path("knowns/api/studies/<str:name>/assign", api.assign),
    path("knowns/api/projects/<int:project>/pairs", api.pairs),
    path("knowns/api/waiting", api.waiting),
    path("knowns/api/accounts", api.accounts),
    path("knowns/api/standing", api.standing),
    path("knowns/api/overrule", api.overrule),
    *stock,
]
