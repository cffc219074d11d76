<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="meadow" tilewidth="16" tileheight="16" tilecount="56" columns="8">
 <image source="tiles.png" width="128" height="112"/>
 <tile id="0" type="earth_top_left">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="1" type="earth_top">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="2" type="earth_top_right">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="3" type="earth_top_narrow">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="4" type="earth_middle_left">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="5" type="earth_middle">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="6" type="earth_middle_right">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="7" type="earth_middle_narrow">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="8" type="earth_bottom_left">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="9" type="earth_bottom">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="10" type="earth_bottom_right">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="11" type="earth_bottom_narrow">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="12" type="earth_ledge_left">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="13" type="earth_ledge">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="14" type="earth_ledge_right">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="15" type="earth_ledge_narrow">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="16" type="slope_up">
  <objectgroup draworder="index"><object id="1" x="0" y="0"><polygon points="0,16 16,0 16,16"/></object></objectgroup>
 </tile>
 <tile id="17" type="slope_down">
  <objectgroup draworder="index"><object id="1" x="0" y="0"><polygon points="0,0 16,16 0,16"/></object></objectgroup>
 </tile>
 <tile id="18" type="under_slope_up">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="19" type="under_slope_down">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="20" type="earth_stone">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="21" type="earth_pebbles">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="22" type="earth_bone">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="23" type="earth_gem">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="24" type="bricks">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="25" type="bricks_cracked">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="26" type="bricks_mossy">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="27" type="stone_block">
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="28" type="planks_left">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="5"/></objectgroup>
 </tile>
 <tile id="29" type="planks">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="5"/></objectgroup>
 </tile>
 <tile id="30" type="planks_right">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index"><object id="1" x="0" y="0" width="16" height="5"/></objectgroup>
 </tile>
 <tile id="31" type="spikes">
  <properties>
   <property name="sensor" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index"><object id="1" x="1" y="9" width="14" height="7"/></objectgroup>
 </tile>
 <tile id="32" type="ladder">
  <properties>
   <property name="ladder" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index"><object id="1" x="2" y="0" width="12" height="16"/></objectgroup>
 </tile>
 <tile id="33" type="back_bricks">
 </tile>
 <tile id="34" type="back_earth">
 </tile>
 <tile id="35" type="sign">
 </tile>
 <tile id="36" type="fence">
 </tile>
 <tile id="37" type="bush_left">
 </tile>
 <tile id="38" type="bush_right">
 </tile>
 <tile id="39" type="rock">
 </tile>
 <tile id="40" type="tuft">
 </tile>
 <tile id="41" type="tuft_small">
 </tile>
 <tile id="42" type="flower_pink">
 </tile>
 <tile id="43" type="flower_white">
 </tile>
 <tile id="44" type="flower_gold">
 </tile>
 <tile id="45" type="mushroom_red">
 </tile>
 <tile id="46" type="mushroom_blue">
 </tile>
 <tile id="47" type="water_deep">
 </tile>
 <tile id="48" type="water">
  <animation>
   <frame tileid="48" duration="160"/>
   <frame tileid="49" duration="160"/>
   <frame tileid="50" duration="160"/>
   <frame tileid="51" duration="160"/>
  </animation>
 </tile>
 <tile id="49" type="water_1">
 </tile>
 <tile id="50" type="water_2">
 </tile>
 <tile id="51" type="water_3">
 </tile>
 <tile id="52" type="torch">
  <animation>
   <frame tileid="52" duration="160"/>
   <frame tileid="53" duration="160"/>
   <frame tileid="54" duration="160"/>
   <frame tileid="55" duration="160"/>
  </animation>
 </tile>
 <tile id="53" type="torch_1">
 </tile>
 <tile id="54" type="torch_2">
 </tile>
 <tile id="55" type="torch_3">
 </tile>
</tileset>
