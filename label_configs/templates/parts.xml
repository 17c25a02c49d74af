{% macro keycap(key) %}<span class="k-key">{{ key }}</span>{% endmacro %}

{% macro choice(text, key, alias="") %}
<Choice value="{{ text }}"{% if alias %} alias="{{ alias }}"{% endif %} hotkey="{{ key }}" html="{{ (keycap(key) ~ text) | forceescape }}"/>
{% endmacro %}

{#- Text with markup, where a Header takes only plain text. -#}
{% macro markup(name) %}
<HyperText name="{{ name }}" inline="true" selectionEnabled="false" value="{{ caller() | trim | forceescape }}"/>
{% endmacro %}
