package action

import (
	"encoding/binary"
	"errors"
	"iter"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge/transport"
)

const (
	statusSuffix = "/_action/status"
	sendGoalType = "_SendGoal"
	cdrHeader    = 4
)

// wire is the messages that carry one action type.
type wire struct {
	action *msgs.Action
	cancel *msgs.Service
	status *msgs.Type
}

func newWire(types *msgs.Registry, actionType string) (*wire, error) {
	action, actionErr := types.Action(actionType)
	cancel, cancelErr := types.Service("action_msgs/srv/CancelGoal")
	status, statusErr := types.Message("action_msgs/msg/GoalStatusArray")
	return &wire{action, cancel, status}, errors.Join(actionErr, cancelErr, statusErr)
}

type endpoints struct {
	sendGoal, cancelGoal, getResult, feedback, status transport.Endpoint
}

func (w *wire) endpoints(name string) endpoints {
	return endpoints{
		sendGoal:   transport.Endpoint{Name: name + "/_action/send_goal", Type: w.action.SendGoal.Name},
		cancelGoal: transport.Endpoint{Name: name + "/_action/cancel_goal", Type: w.cancel.Name},
		getResult:  transport.Endpoint{Name: name + "/_action/get_result", Type: w.action.GetResult.Name},
		feedback:   transport.Endpoint{Name: name + "/_action/feedback", Type: w.action.FeedbackMessage.Name()},
		// Each status message lists every goal, so only the newest matters.
		status: transport.Endpoint{Name: name + statusSuffix, Type: w.status.Name(), QoS: transport.QoS{TransientLocal: true, Depth: 1}},
	}
}

type (
	goalID   struct{ UUID [16]byte }
	goalInfo struct {
		GoalID goalID
		Stamp  time.Time
	}
	goalRequest struct {
		GoalID goalID
		Goal   *msgs.Message
	}
	goalResponse struct {
		Accepted bool
		Stamp    time.Time
	}
	resultRequest  struct{ GoalID goalID }
	resultResponse struct {
		Status Status
		Result *msgs.Message
	}
	cancelRequest  struct{ GoalInfo goalInfo }
	cancelResponse struct {
		ReturnCode     int8
		GoalsCanceling []goalInfo
	}
	feedbackMessage struct {
		GoalID   goalID
		Feedback *msgs.Message
	}
	goalStatus struct {
		GoalInfo goalInfo
		Status   Status
	}
	statusArray struct{ StatusList []goalStatus }
)

// The return codes of action_msgs/srv/CancelGoal.
const (
	cancelAccepted = iota
	cancelRejected
	cancelUnknownGoal
	cancelGoalEnded
)

// envelope encodes one of the structs above that holds nothing of the user's.
// That fails only if action_msgs is not ROS's, and then nothing is sent.
func envelope(t *msgs.Type, value any) []byte {
	cdr, _ := t.Marshal(value)
	return cdr
}

func (w *wire) goalRequest(id ID, goal *msgs.Message) ([]byte, error) {
	return w.action.SendGoal.Request.Marshal(goalRequest{goalID{id}, goal})
}

func (w *wire) resultRequest(id ID) []byte {
	return envelope(w.action.GetResult.Request, resultRequest{goalID{id}})
}

func (w *wire) cancelRequest(id ID, stamp time.Time) []byte {
	return envelope(w.cancel.Request, cancelRequest{goalInfo{goalID{id}, stamp}})
}

func (w *wire) accepted(cdr []byte) (bool, error) {
	var r goalResponse
	err := w.action.SendGoal.Response.Unmarshal(cdr, &r)
	return r.Accepted, err
}

// result gives the status, which comes first, even if the rest cannot be read.
func (w *wire) result(cdr []byte) (Status, *msgs.Message, error) {
	var r resultResponse
	err := w.action.GetResult.Response.Unmarshal(cdr, &r)
	if err != nil && len(cdr) > cdrHeader {
		r.Status = Status(cdr[cdrHeader])
	}
	return r.Status, r.Result, err
}

// feedback returns nil for bytes that are not this action's feedback.
func (w *wire) feedback(cdr []byte) *msgs.Message {
	var m feedbackMessage
	if w.action.FeedbackMessage.Unmarshal(cdr, &m) != nil {
		return nil
	}
	return m.Feedback
}

// leadingID returns the UUID with which a feedback message starts.
func leadingID(cdr []byte) (ID, bool) {
	if len(cdr) < cdrHeader+len(ID{}) {
		return ID{}, false
	}
	return ID(cdr[cdrHeader:]), true
}

// newestStatusFirst reads a GoalStatusArray backwards and in place. Servers list
// every goal of the last quarter of an hour, and the live ones are near the end.
func newestStatusFirst(cdr []byte) iter.Seq2[ID, Status] {
	// After the count, each entry is a UUID, padding, a stamp and a status byte.
	// Only the first needs no padding, so the status bytes are evenly spaced.
	const countSize, stride = 4, 28
	return func(yield func(ID, Status) bool) {
		if len(cdr) < cdrHeader+countSize {
			return
		}
		body := cdr[cdrHeader:]
		count := binary.LittleEndian.Uint32(body)
		if cdr[1] == 0 {
			count = binary.BigEndian.Uint32(body)
		}
		if uint64(count)*stride >= uint64(len(body)) {
			return
		}
		for i := int(count) - 1; i >= 0; i-- {
			if !yield(ID(body[max(i*stride+1, countSize):]), Status(body[(i+1)*stride])) {
				return
			}
		}
	}
}
