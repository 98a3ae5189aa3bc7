<root BTCPP_format="4" main_tree_to_execute="Main">
<BehaviorTree ID="Main"><!-- A comment -->
<Sequence name="a" _while="x &lt; 2 && !@y" _onHalted="n += 1">
<Script code="x := 0x1F; s := 'a' .. 2.5; t := x > 1 ? -x : ~x | 3"/>
<Parallel success_count="1" failure_count="{f}"><Walk to="{p}" speed="2" _skipIf="s == 'b'" _post="t = 1"/><Sleep msec="{t}"/></Parallel>
<Switch2 variable="{s}" case_1="a" case_2="2"><AlwaysSuccess/><RunOnce><Near/></RunOnce><SubTree ID="Sub" _autoremap="true" k="{=}"/></Switch2>
<ParallelAll max_failures="1"><Precondition if="x" else="SKIPPED"><Repeat num_cycles="2"><Near/></Repeat></Precondition></ParallelAll>
</Sequence></BehaviorTree>
<BehaviorTree ID="Sub"><Recover tries="2"><LoopInt queue="1;2" value="{i}"><SetBlackboard output_key="k" value="{i}"/></LoopInt></Recover></BehaviorTree>
<TreeNodesModel><Condition ID="Near"/><Action ID="Walk"><input_port name="speed" type="double" default="1">Doc</input_port><output_port name="to"/></Action></TreeNodesModel>
</root>
