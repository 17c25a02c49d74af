<View className="k-task">
  <Style>
{% include "style.css" %}
  </Style>
  <View className="k-top">
    <HyperText name="sentences" value="$sentences_html" inline="true" selectionEnabled="false"/>
  </View>
  <View className="k-columns">
    <View className="k-main">
      <View className="k-list">
        <Header value="Which words changed? Tick each change once."/>
        <Choices name="lexical" toName="sentences" value="$lexical" choice="multiple"/>
      </View>
      <View className="k-list">
        <Header value="Did the shape of the sentence change?"/>
        <Choices name="syntactic" toName="sentences" value="$syntactic" choice="multiple"/>
      </View>
      <View style="margin-top: 8px">
        <Choices name="no_rule" toName="sentences" choice="multiple">
          <Choice value="No rule applies" hotkey="n"/>
        </Choices>
      </View>
    </View>
    {% if shows_saliency %}
    <View className="k-aside">
      <HyperText name="saliency" value="$saliency_html" inline="true" selectionEnabled="false"/>
    </View>
    {% endif %}
  </View>
  <Collapse>
    <Panel value="Is a change missing? Add your own">
      <View>
        <Header value="Type it as: old words -> new words, and press Enter. Leave a side empty for words left out or added."/>
        <TextArea name="typed" toName="sentences" rows="1" editable="true" placeholder="purchased -> bought"/>
        {% if design.harmful_marks %}
        <TextArea name="typed_harmful" toName="sentences" rows="1" editable="true" placeholder="A harmful change: not safe -> safe"/>
        {% endif %}
        <Header value="Or pick a label and select the words in the original…"/>
        {% for side, keys in (("complex", "asd"), ("simple", "zxc")) %}
        {% if not loop.first %}
        <Header value="…then pick the same label and select what they became."/>
        {% endif %}
        <Labels name="{{ side }}_words" toName="{{ side }}_text">
          {% for colour in ("#d97706", "#7c3aed", "#0d9488") %}
          <Label value="Change {{ loop.index }}" background="{{ colour }}" hotkey="{{ keys[loop.index0] }}"/>
          {% endfor %}
        </Labels>
        <Text name="{{ side }}_text" value="${{ side }}" granularity="word"/>
        {% endfor %}
        {% if design.harmful_marks %}
        <Header value="Which of the selected changes are harmful?"/>
        <Choices name="selected_harmful" toName="sentences" choice="multiple" showInline="true">
          {% for key in "fgh" %}
          <Choice value="Change {{ loop.index }}" hotkey="{{ key }}"/>
          {% endfor %}
        </Choices>
        {% endif %}
      </View>
    </Panel>
  </Collapse>
  <HyperText name="trees" value="$trees_html" inline="true" selectionEnabled="false"/>
</View>
