<View className="k-task">
  <Style>
{% include "style.css" %}
  </Style>
  <View className="k-top">
    <HyperText name="sentences" value="$sentences_html" inline="true" selectionEnabled="false"/>
  </View>
{% block controls %}{% endblock %}
</View>
