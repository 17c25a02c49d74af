{% extends "task.xml" %}
{% from "parts.xml" import choice, keycap, markup %}
{% block controls %}
  <View className="k-columns">
    <View className="k-main">
      {% if design.candidates == "edits" %}
      <View className="k-list">
        <Header value="Tick each change once.{{ ' If it loses or alters the meaning, mark it as harmful (Shift and its key).' if design.harmful_marks }}"/>
        <View className="k-rows">
          <Choices name="lexical" toName="sentences" value="$lexical" choice="multiple"/>
          <Choices name="syntactic" toName="sentences" value="$syntactic" choice="multiple"/>
        </View>
      </View>
      {% else %}
      {% for name, question in (("lexical", "Which words changed?"), ("syntactic", "Did the shape of the sentence change?")) %}
      <View className="k-list">
        <Header value="{{ question }}"/>
        <View className="k-rows">
          <Choices name="{{ name }}" toName="sentences" value="${{ name }}" choice="multiple"/>
        </View>
      </View>
      {% endfor %}
      {% endif %}
      <View className="k-indent" style="margin-top: 6px">
        <Choices name="no_rule" toName="sentences" choice="multiple">
          {{ choice("No rule applies", "n") }}
        </Choices>
        <View className="k-own">
          {% call markup("own") %}<span class="k-with-plugin">{{ keycap("a") }}</span>Type a missing change{% endcall %}
          <TextArea name="typed" toName="sentences" rows="1" editable="true" placeholder="old words -> new words, then Enter"/>
          {% if design.harmful_marks %}
          <TextArea name="typed_harmful" toName="sentences" rows="1" editable="true" placeholder="A harmful one: not safe -> safe"/>
          {% endif %}
        </View>
        <Collapse>
          <Panel value="Or add your own by selecting its words">
            <View>
              {% for side, step in (
                ("complex", "Pick a label and select the words in the original. To remove a selection, click it and press Backspace."),
                ("simple", "Then pick the same label and select what they became."),
              ) %}
              <Header value="{{ step }}"/>
              <Labels name="{{ side }}_words" toName="{{ side }}_text">
                {% for colour in ("#b45309", "#7c3aed", "#0f766e") %}
                <Label value="Change {{ loop.index }}" background="{{ colour }}" hotkey="{{ NO_KEY }}"/>
                {% endfor %}
              </Labels>
              <Text name="{{ side }}_text" value="${{ side }}" granularity="word"/>
              {% endfor %}
              {% if design.harmful_marks %}
              <Header value="Which of the selected changes are harmful?"/>
              <Choices name="selected_harmful" toName="sentences" choice="multiple" showInline="true">
                {% for number in (1, 2, 3) %}
                <Choice value="Change {{ number }}" hotkey="{{ NO_KEY }}"/>
                {% endfor %}
              </Choices>
              {% endif %}
            </View>
          </Panel>
        </Collapse>
        <HyperText name="trees" value="$trees_html" inline="true" selectionEnabled="false"/>
      </View>
    </View>
    {% if shows_saliency %}
    <View className="k-aside">
      <HyperText name="saliency" value="$saliency_html" inline="true" selectionEnabled="false"/>
    </View>
    {% endif %}
  </View>
{% endblock %}
