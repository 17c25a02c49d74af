"""Where the plugin takes hold of Label Studio: its routes, serializers, signals and actions."""
