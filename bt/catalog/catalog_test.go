package catalog_test

import (
	"testing"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/catalog"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
)

var grip = &bt.Spec{ID: "Grip", Doc: "Closes <b>the</b>\nhand.", Ports: []bt.Port{
	{Name: "width", Type: value.RealType, Default: "0.1", Doc: "a | b < c"},
	{Name: "held", Direction: bt.DirOut, Need: bt.Required},
}}

func TestModelReadsBack(t *testing.T) {
	file := etree.NewDocument()
	root := file.CreateElement("root")
	root.CreateAttr("BTCPP_format", "4")
	root.AddChild(catalog.Model([]*bt.Spec{grip}))
	data, err := file.WriteToBytes()
	require.NoError(t, err)

	doc, problems := btxml.Parse("model.xml", data, btxml.Options{})
	require.NoError(t, problems.Err())
	require.Len(t, doc.Declarations, 1)
	assert.Equal(t, []model.Port{
		{Name: "width", Type: "double", Default: "0.1", Doc: "a | b < c", Direction: "input"},
		{Name: "held", Direction: "output"},
	}, doc.Declarations[0].Ports)
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	page := catalog.Markdown([]*bt.Spec{grip})
	assert.Contains(t, page, `Action. Closes \<b>the\</b> hand.`)
	assert.Contains(t, page, `| width | input | double | 0.1 | a \| b \< c |`)
	assert.Contains(t, page, "| held | output | any | required |  |")
}
